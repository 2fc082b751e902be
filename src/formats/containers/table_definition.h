#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "cells/workbook.h"

namespace sheaf {

// What Excel calls a table: a named rectangle that may end in a totals row.
struct TableDefinition {
  std::string name;
  CellRange whole;
  std::uint32_t totals_rows = 0;

  CellRange without_totals() const {
    CellRange range = whole;
    range.last_row -= std::min(totals_rows, whole.last_row - whole.first_row);
    return range;
  }
};

inline void note_totals_rows(const std::vector<TableDefinition>& tables, SheetNotes& notes) {
  for (const TableDefinition& table : tables) {
    CellRange totals = table.whole;
    totals.first_row = table.without_totals().last_row + 1;
    if (table.without_totals() != table.whole) notes.totals_rows.push_back(totals);
  }
}

}  // namespace sheaf
