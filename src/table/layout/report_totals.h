// The rows and columns of a report that are totals, and what is amiss with them.
#pragma once

#include <vector>

#include "table/layout/indent_totals.h"
#include "table/layout/report_rows.h"

namespace sheaf {

struct ReportTotals {
  std::vector<RowTotal> rows;  // Those to leave out, by rising row.
  std::vector<std::uint32_t> columns;
  Findings findings;

  const RowTotal* at_row(std::uint32_t row) const;
};

// For the doubt about a total: to leave it out unchecked, or to keep it as data.
Fixes total_fixes(const Total& total, std::string_view code);
// The warning of `totals_row: warn`.
Finding totals_warning(std::string message, Place place, std::int64_t count);

// Reads the rows once, or with `sections` twice. `also` is given each row once.
ReportTotals check_totals(const ReportRows& rows, const ReportTop& top, const ReportColumns& columns,
                          const Orientation& orientation, const SheetSettings& settings,
                          const std::function<void(const ReportRow&)>& also);

}  // namespace sheaf
