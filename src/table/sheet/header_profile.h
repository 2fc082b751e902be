// How much each of a sheet's first rows looks like column names, judged against the rows under it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "table/rules/layout.h"

namespace sheaf {

struct RowProfile {
  const RowView* row = nullptr;
  bool after_gap = false;
  std::vector<std::uint32_t> filled;  // The positions of the cells that are not blank.
  std::uint32_t words = 0;
  std::uint32_t stand_out = 0;     // Cells unlike the values below them, as a word over numbers is.
  std::uint32_t blend_in = 0;      // Numbers, dates and codes over others of their kind.
  std::uint32_t no_names = 0;      // Cells that nobody would call a column by: 12.5, "n/a".
  std::uint64_t pattern = 0;       // The same for rows that have the same kinds of value in the same places.
  bool starts_with_label = false;  // "Exported by:"

  std::size_t width() const { return filled.size(); }
  bool like_labels() const { return blend_in == 0 && no_names == 0; }
  bool like_names() const { return words > 0 && like_labels(); }
  bool contrasts() const { return like_names() && stand_out > 0; }
  bool like_data() const { return blend_in > 0 && stand_out == 0; }
};

// Lines that are drawn with dashes get no profile.
std::vector<RowProfile> profile_rows(std::span<const RowView> rows, const SheetRules& rules);

}  // namespace sheaf
