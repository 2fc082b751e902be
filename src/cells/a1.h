// A1 references. Rows count from 1 and columns from 0.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace sheaf {

// Both ends are included. By default it is the whole sheet.
struct CellRange {
  static constexpr std::uint32_t kOpen = std::numeric_limits<std::uint32_t>::max();

  std::uint32_t first_row = 1;
  std::uint32_t last_row = kOpen;
  std::uint32_t first_column = 0;
  std::uint32_t last_column = kOpen;

  bool operator==(const CellRange&) const = default;
};

std::string column_letters(std::uint32_t column);
std::string cell_name(std::uint32_t row, std::uint32_t column);
// For a range with both ends.
std::string range_name(const CellRange& range);

// `B3`, `A1:F500`, `B3:H`, `A:F` or `3:9`, in any case, with or without dollar signs. Reversed corners are put in
// order.
std::optional<CellRange> parse_range(std::string_view text);

// The sheet that a reference names before its `!`: `'Bob''s'` is Bob's.
std::string unquoted_sheet(std::string_view text);

}  // namespace sheaf
