// One reading of a sheet. Types are taken on trust from its first rows, or from an earlier pass, and rows go to the
// sink until a cell contradicts them. From there on it only gathers evidence, for a next pass that will be right.
#pragma once

#include <optional>
#include <vector>

#include "table/rules/chunk_typing.h"
#include "table/sheet/laid_out_rows.h"
#include "table/sheet/table_rows.h"

namespace sheaf {

// What earlier passes have found out.
struct Foreknowledge {
  std::optional<Plans> plans;
  std::vector<std::uint32_t> rows_to_drop;
  TitleColumns titles;
};

struct PassResult {
  Header header;
  Plans plans;           // As all the cells prove them.
  bool written = false;  // Whether the sink has got all rows under those plans.
  bool may_have_totals = false;
  std::vector<CellRange> merges;
  std::vector<CellRange> declared_totals;
  Findings row_findings;  // Kept apart, since an error among them is the cause of most others.
  Part part;              // Its findings may hold errors, which stand only if no further pass is due.
};

// Nothing if the sheet is empty.
std::optional<PassResult> run_pass(const SheetRows& sheet, const std::string& name, const SheetRules& rules,
                                   const Foreknowledge& known, PartSink& sink);

// The same for the rows that a layout has made, which need nothing but their types.
PassResult run_typing_pass(const Header& header, const std::function<void(const std::function<void(Rows)>&)>& read,
                           const SheetRows& sheet, const std::string& name, const SheetRules& rules,
                           const Foreknowledge& known, PartSink& sink);

}  // namespace sheaf
