// A sheet whose layout reshapes it: what each of its cells is, and the table that it gives.
#pragma once

#include "table/layout/report_totals.h"
#include "table/layout/sections.h"

namespace sheaf {

// The parts refer to each other, so a report stays where it was made.
struct Report {
  // Reads the top of the sheet. Settings that do not fit it are a bad_file Error.
  Report(ReportCells cells, const SheetRules& rules);
  Report(const Report&) = delete;

  // Reads all the rows, to find the totals and the sections. Returns what there is to say, the errors too.
  Findings study();

  // Whether the row's cells go into the table.
  bool gives_rows(const ReportRow& row) const;
  bool is_heading(std::uint32_t row) const { return std::ranges::binary_search(sections.heading_rows, row); }

  const SheetSettings& settings;
  ReportCells sheet;
  ReportTop top;
  FigureReader figures;
  ReportColumns columns;
  ReportRows rows;
  ReportTotals totals;
  Sections sections;
  std::uint32_t notes_row = 0;  // The rows from here on are notes. 0 if there are none.
  std::uint32_t last_row = 0;
};

}  // namespace sheaf
