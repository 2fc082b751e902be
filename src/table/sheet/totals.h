// Rows that are totals or subtotals: the reading that proves them, and what there is to say of them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "table/rules/chunk_typing.h"
#include "table/sheet/laid_out_rows.h"
#include "table/sheet/table_rows.h"

namespace sheaf {

struct Totals {
  std::vector<std::uint32_t> rows_to_drop;
  Findings findings;
};

// `declared` are the totals rows of the workbook's table definitions.
Totals audit_totals(SheetRows sheet, const TitleColumns& titles, const Plans& plans,
                    std::span<const CellRange> declared, const SheetRules& rules);

}  // namespace sheaf
