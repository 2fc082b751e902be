// Recognises the formulas that make a total. All others are passed over unread.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "cells/block.h"

namespace sheaf {

// A sum as it is written once, for one cell or for many that share it.
struct SumPattern {
  // A row from 1 or a column from 0; if relative, its distance from the formula's own cell.
  struct Edge {
    std::int64_t value = 0;
    bool relative = false;
  };

  Edge top, bottom, left, right;
  bool adds = true;

  // Nothing if the range would leave the sheet.
  std::optional<SumFormula> at(std::uint32_t row, std::uint32_t column) const;
};

// Whether SUBTOTAL with this first argument is a sum.
constexpr bool subtotal_adds(std::int64_t function) { return function == 9 || function == 109; }

// The formula of the cell at `row` and `column`: `SUM(B2:B9)`, `=SUBTOTAL(9,$B$2:B9)`, OpenDocument's
// `of:=SUM([.B2:.B9])`, or `=SUM(R[-8]C:R[-1]C)`.
std::optional<SumPattern> parse_sum(std::string_view formula, std::uint32_t row, std::uint32_t column);

// The sums that cells share, by a number that the file gives each.
class SharedSums {
 public:
  void set(std::uint64_t key, const std::optional<SumPattern>& pattern);
  std::optional<SumPattern> find(std::uint64_t key) const;

 private:
  std::map<std::uint64_t, SumPattern> patterns_;
};

}  // namespace sheaf
