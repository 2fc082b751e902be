// Rows of cells as bytes, for a tab that is fetched once and read several times. They never leave the process.
// A cell is its own 16 bytes, then its text, then the range that it sums.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "cells/block.h"

namespace sheaf {

struct PackedRow {
  std::uint32_t number;
  std::uint32_t size;  // Of its cells, in bytes.
  std::uint16_t only_unticked_boxes;
  std::uint16_t hidden = 0;
};

// The rows that hold something, by rising number.
struct PackedRows {
  std::vector<PackedRow> rows;
  std::string cells;

  void add_cell(const Cell& cell) {
    Cell stored = cell;
    if (has_text(cell.kind)) stored.integer = 0;
    cells.append(reinterpret_cast<const char*>(&stored), sizeof stored);
    if (has_text(cell.kind)) cells.append(cell.text());
  }

  // After a cell that is marked as a sum.
  void add_sum(const SumFormula& sum) {
    cells.append(reinterpret_cast<const char*>(&sum.over), sizeof sum.over).push_back(sum.adds ? 1 : 0);
  }

  // Takes the first cell off `rest`. Its text stays where it is.
  static Cell take_cell(std::string_view& rest) {
    Cell cell;
    std::memcpy(&cell, rest.data(), sizeof cell);
    rest.remove_prefix(sizeof cell);
    if (has_text(cell.kind)) {
      cell.characters = rest.data();
      rest.remove_prefix(cell.size);
    }
    return cell;
  }

  static SumFormula take_sum(std::string_view& rest, std::uint32_t row, std::uint32_t column) {
    SumFormula sum{.row = row, .column = column, .adds = rest[sizeof(CellRange)] != 0};
    std::memcpy(&sum.over, rest.data(), sizeof sum.over);
    rest.remove_prefix(sizeof sum.over + 1);
    return sum;
  }

  static bool has_text(CellKind kind) { return kind == CellKind::text || kind == CellKind::error; }
};

}  // namespace sheaf
