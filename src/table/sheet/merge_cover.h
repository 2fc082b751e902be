// Follows the merged cells down a sheet, and makes each row what it looks like.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "cells/a1.h"
#include "table/layout/held_cell.h"
#include "table/rules/layout.h"

namespace sheaf {

class MergeCover {
 public:
  using Owners = std::vector<std::shared_ptr<const void>>;

  // `merges` are in order of their first rows.
  MergeCover(std::span<const CellRange> merges, std::uint32_t header_row, bool untyped)
      : waiting_(merges), header_row_(header_row), untyped_(untyped) {}

  // The row without the cells that merges hide, and with the labels that they bring down from above. Whatever the
  // result points at is added to `owners`.
  std::span<Cell> apply(std::uint32_t row, std::span<Cell> cells, Owners& owners);

 private:
  struct Open {
    CellRange merge;
    std::optional<HeldCell> label;
  };

  Open* covering(std::uint32_t column);
  bool is_label(const Cell& cell) const;

  std::span<const CellRange> waiting_;
  std::uint32_t header_row_;
  bool untyped_;
  std::map<std::uint32_t, Open> open_;  // By first column.
};

}  // namespace sheaf
