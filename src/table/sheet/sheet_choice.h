// Which cells of a workbook the settings `sheet` and `range` mean.
#pragma once

#include <vector>

#include "cells/workbook.h"
#include "table/read_settings.h"

namespace sheaf {

struct ChosenSheet {
  std::size_t index = 0;
  CellRange range;
  Findings findings;
};

// At least one, or a bad_file Error.
std::vector<ChosenSheet> choose_sheets(Workbook& workbook, const SheetSettings& settings);

// The doubt for a hidden sheet that the settings take without naming it.
std::optional<Finding> hidden_sheet(const Workbook& workbook, std::size_t index, const SheetSettings& settings);

// The doubt for a sheet of one column that was taken for being first, if it is named like a cover and others follow.
std::optional<Finding> cover_sheet(const Workbook& workbook, std::size_t index);

// The doubt for a workbook in which, for want of a `sheet`, another would be read than `last_sheet`, which is still
// there.
std::optional<Finding> moved_sheet(const Workbook& workbook, const SheetSettings& settings,
                                   const std::string& last_sheet);

}  // namespace sheaf
