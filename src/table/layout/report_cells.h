// The rows that a layout works on. It goes over them several times, so those of a small sheet are read only once.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cells/workbook.h"
#include "table/column_cells.h"
#include "table/rules/layout.h"

namespace sheaf {

class ReportCells {
 public:
  using Reader = std::function<SheetNotes(const std::function<void(Rows)>&)>;

  // With `transpose` the whole sheet is read here, under the limit on its size.
  ReportCells(Reader read, const CellRange& window, std::vector<CellRange> merges, bool transpose);

  // These are of the transposed sheet, like the rows.
  const CellRange& window() const { return window_; }
  const Orientation& orientation() const { return orientation_; }
  // By their first cells, row by row.
  const std::vector<CellRange>& merges() const { return merges_; }
  // The merge that starts at this cell, or else the cell alone.
  CellRange area_of(std::uint32_t row, std::uint32_t column) const;

  // Once `has_enough` says so, the rest of a large sheet is not read.
  void read(const std::function<void(const Rows&)>& consume, const std::function<bool()>& has_enough = {});
  // What the file's reader had to say. For after a whole read().
  const Findings& findings() const { return findings_; }

 private:
  void transpose();

  Reader read_;
  CellRange window_;
  std::vector<CellRange> merges_;
  Orientation orientation_;
  std::optional<std::vector<Rows>> held_;
  bool is_large_ = false;
  Findings findings_;
};

}  // namespace sheaf
