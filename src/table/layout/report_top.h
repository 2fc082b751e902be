// The first look at a report: its title cells, its header, and the first rows under it.
#pragma once

#include <vector>

#include "table/layout/header_columns.h"
#include "table/layout/title_cells.h"

namespace sheaf {

struct ReportTop {
  bool has_rows = false;
  std::uint32_t header_row = 0;  // The first of them. 0 with `header: none`.
  std::uint32_t body_row = 0;    // The first row under the header.
  HeaderRows header_rows;
  std::vector<HeaderColumn> header;
  std::vector<TitleCells::Found> titles;
  Rows rows;                 // The first ones under the header.
  std::vector<bool> filled;  // By position: whether a row under the header has something there.
};

// A header or a label that is not there is a bad_file Error.
ReportTop read_top(ReportCells& sheet, const SheetSettings& settings);

}  // namespace sheaf
