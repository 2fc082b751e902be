#pragma once

#include <array>
#include <optional>

#include "table/part.h"
#include "table/sheet/sheet_rows.h"

namespace sheaf {

// Reads the sheet as often as it takes to give `sink` its rows under their right types: once, for most. Returns what
// the sink's end() is due, or nothing if the sheet is empty.
std::optional<Part> read_sheet(SheetRows sheet, const std::string& name, const SheetRules& rules, PartSink& sink);

// For a pass that contradicts what the one before it proved.
[[noreturn]] void fail_file_changing();

// One cause gives one finding. Rows that belong elsewhere also spoil sums and types, and a total's label spoils types,
// so the first of these groups that has an error stands alone.
Findings settle_findings(std::array<Findings, 3> groups, const SheetRules& rules);

}  // namespace sheaf
