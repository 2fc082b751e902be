// Reads a sheet whose layout reshapes it.
#pragma once

#include <optional>

#include "table/layout/report_cells.h"
#include "table/part.h"
#include "table/sheet/sheet_rows.h"

namespace sheaf {

// The sheet's rows with their merges, and with the looks that `sections` needs.
ReportCells report_cells(SheetRows sheet, const SheetRules& rules);

// As read_sheet().
std::optional<Part> read_report(const SheetRows& sheet, const std::string& name, const SheetRules& rules,
                                PartSink& sink);

}  // namespace sheaf
