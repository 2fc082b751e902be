// The rows of a sheet that the settings leave: within the range, without the skipped lines, and not empty.
#pragma once

#include <functional>
#include <vector>

#include "base/effort.h"
#include "cells/workbook.h"
#include "table/rules/layout.h"

namespace sheaf {

bool covers_column(std::span<const CellRange> runs, std::uint32_t column);

class SheetRows {
 public:
  SheetRows(Workbook& workbook, std::size_t sheet, CellRange range, const SheetRules& rules, Effort effort);

  // What is left of the range.
  const CellRange& window() const { return window_; }
  const Effort& effort() const { return effort_; }

  // From now on, leaves out the values that these merges hide, which some programs keep in the file. A text or date
  // that is merged over rows under `header_row` is given to each of them.
  void apply_merges(std::vector<CellRange> merges, std::uint32_t header_row);
  // From now on, gives hidden rows whatever `hidden` says.
  void show_hidden_rows() { skips_hidden_rows_ = false; }

  // From now on, gives indents, bold and outline levels.
  void want_looks() { workbook_.want_looks(); }
  // It costs up to a reading of the sheet.
  std::vector<CellRange> merges() const {
    return workbook_.delimiter() ? std::vector<CellRange>() : workbook_.survey(sheet_, effort_).merges;
  }

  // Reads the sheet once more.
  SheetNotes read(const std::function<void(Rows)>& consume) const;

 private:
  Workbook& workbook_;
  std::size_t sheet_;
  CellRange window_;
  Effort effort_;
  std::vector<CellRange> merges_;  // By first row.
  std::uint32_t header_row_ = 0;
  bool skips_hidden_rows_ = false;
  bool row_names_ = false;
  std::vector<CellRange> skipped_columns_;
};

}  // namespace sheaf
