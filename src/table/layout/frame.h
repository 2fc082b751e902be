// Where the table lies on its sheet, under header_at, header, header_rows, stop_at and stop_at_gap.
#pragma once

#include <cstdint>

#include "cells/a1.h"
#include "table/layout/labels.h"

namespace sheaf {

// Both classes are given each row that is not empty, from the top.

class HeaderPlace {
 public:
  enum class Zone { above, header, below };

  HeaderPlace(const SheetSettings& settings, const CellRange& window);

  Zone zone_of(const RowView& row);
  // 0 until the header has been met, and with `header: none`.
  std::uint32_t first_row() const { return first_row_; }
  // For after the last row: a bad_file Error if the sheet had rows, and the header was not among them.
  void require_found() const;

 private:
  bool starts_header(const RowView& row) const;

  const SheetSettings& settings_;
  CellRange window_;
  Labels label_;
  std::uint32_t first_row_ = 0;
  bool has_rows_ = false;
  bool has_names_ = false;
};

class TableEnd {
 public:
  explicit TableEnd(const LayoutSettings& layout) : label_(layout.stop_at), at_gap_(layout.stop_at_gap) {}

  // Takes the rows under the header. True for the row that ends the table, and for all that follow.
  bool is_past(const RowView& row);

 private:
  Labels label_;
  bool at_gap_;
  bool past_ = false;
  std::uint32_t previous_row_ = 0;
};

}  // namespace sheaf
