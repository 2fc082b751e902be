// The loop over every cell: it gathers evidence and, in the same step, writes the values under a plan.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "table/part.h"
#include "table/rules/column_plan.h"
#include "table/rules/total_label.h"

namespace sheaf {

// The formulas of a column, in a workbook that was saved to be calculated on opening.
struct UnsureResults {
  Tally zeros;
  std::int64_t others = 0;
};

// What rows have shown.
struct Observations {
  std::vector<Evidence> columns;
  std::map<std::uint32_t, Tally> unnamed;        // Values under no name, by position.
  std::map<std::int32_t, UnsureResults> unsure;  // By slot.
  TotalLabel total_label = TotalLabel::none;     // The strongest, also among the cells that `columns` leaves out.

  void add(const Observations& later);
};

struct TypedChunk {
  Observations seen;
  Batch batch;  // A cell that contradicts the plan is null here, and `seen` shows it.
};

// Without `plans` it only observes. `rows_before` counts the table's rows in earlier chunks.
TypedChunk type_chunk(std::span<const RowView> rows, const Layout& layout, const Plans* plans, const SheetRules& rules,
                      std::int64_t rows_before = 0);

// The value of a cell once its column's conventions are known.
Value settled_value(const Cell& cell, const ColumnPlan& plan, const SheetRules& rules);

}  // namespace sheaf
