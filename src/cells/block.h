// The block of cells that every reader yields.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "cells/a1.h"
#include "cells/cell.h"

namespace sheaf {

// A row that holds at least one cell.
struct Row {
  std::uint32_t number;  // From 1, as the user sees it.
  std::uint32_t first;   // Its cells are cells[first] to cells[first + count - 1], by rising column.
  std::uint32_t count;
  std::uint32_t fields = 0;  // In CSV, how many fields the record has, the empty ones too.
  std::uint32_t line = 0;    // In CSV, the line that the record starts on.
  bool hidden = false;
  std::uint8_t outline = 0;  // How deep it is grouped. Sure to be set only after Workbook::want_looks().
};

// A cell whose whole formula is SUM or SUBTOTAL of one range on its own sheet.
struct SumFormula {
  std::uint32_t row = 0;
  std::uint32_t column = 0;
  CellRange over;
  bool adds = true;  // False for SUBTOTAL's other functions, such as the average.

  bool operator==(const SumFormula&) const = default;
};

// Whole rows, by rising number, within and across the blocks of a sheet.
struct CellBlock {
  std::vector<Row> rows;
  std::vector<Cell> cells;
  std::vector<std::shared_ptr<const void>> owners;  // Of the text that the cells point at.
  std::vector<SumFormula> sums;                     // By rising row.

  std::span<const Cell> cells_of(const Row& row) const { return {cells.data() + row.first, row.count}; }
  std::span<Cell> cells_of(const Row& row) { return {cells.data() + row.first, row.count}; }
  std::span<const SumFormula> sums_of(const Row& row) const {
    return std::ranges::equal_range(sums, row.number, {}, &SumFormula::row);
  }
};

// Takes the blocks of a sheet in order. Returns false when it wants no more.
using BlockSink = std::function<bool(CellBlock)>;

}  // namespace sheaf
