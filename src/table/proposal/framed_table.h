// The columns of one table on a sheet, with what their values are like.
#pragma once

#include <string>
#include <vector>

#include "table/proposal/frames.h"

namespace sheaf::proposal {

struct TableColumn {
  std::size_t index = 0;  // In the grid.
  std::string by_place;   // "column_3"
  std::string name;       // Empty if the header gives none.
  std::vector<std::string> parts;
  bool has_date_part = false;  // A part is a date in the workbook, and no text.
  Sort sort = Sort::blank;     // That of most of its values.
  std::size_t values = 0;
  double magnitude = 0;  // The middle of its numbers, in powers of ten.
  bool has_fractions = false;
};

struct FramedTable {
  FramedTable(const Grid& cells, const Frame& place);

  const GridCell& at(std::size_t row, std::size_t column) const { return grid.at(row, columns[column].index); }
  std::size_t levels() const { return columns.empty() ? 0 : columns[0].parts.size(); }
  bool has_figures() const { return first_figures < columns.size(); }

  const Grid& grid;
  const Frame& frame;
  std::vector<TableColumn> columns;
  std::vector<std::size_t> data_rows;  // Those with more than one cell.
  std::size_t label_count = 1;         // The first columns, which say what each row is.
  std::size_t first_figures = 0;       // The first column of numbers after those; or the number of columns.
};

// In powers of ten.
double magnitude_of(double number);

}  // namespace sheaf::proposal
