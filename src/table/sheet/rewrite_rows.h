#pragma once

#include <memory>
#include <span>
#include <vector>

#include "table/rules/layout.h"

namespace sheaf {

// Gives each row the cells that `write(row, cells)` appends, which are at most `more` beyond those that it has.
template <class Write>
void rewrite_rows(Rows& rows, std::size_t more, Write write) {
  std::size_t most = 0;
  for (const RowView& row : rows.rows) most += row.cells.size() + more;
  const auto cells = std::make_shared<std::vector<Cell>>();
  cells->reserve(most);  // So that the rows can point into it as it grows.
  for (RowView& row : rows.rows) {
    const std::size_t first = cells->size();
    write(row, *cells);
    row.cells = std::span(*cells).subspan(first);
  }
  rows.owners.push_back(cells);
}

}  // namespace sheaf
