// The columns that a header of one or more rows names.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cells/a1.h"
#include "table/layout/held_cell.h"
#include "table/rules/layout.h"

namespace sheaf {

struct HeaderColumn {
  std::uint32_t position = 0;
  // One for each header row. A name that is merged or spread over several columns is the same cell in each.
  std::vector<std::optional<HeldCell>> parts;

  // The parts, joined by a space. Empty for a column without a name.
  std::string name() const;
};

class HeaderRows {
 public:
  explicit HeaderRows(std::uint32_t count) : levels_(count) {}

  // `level` counts the header's rows from 0, the empty ones too.
  void add(const RowView& row, std::uint32_t level);

  // Those that have a name, by position. The header starts in `first_row`.
  std::vector<HeaderColumn> columns(std::uint32_t first_row, std::span<const CellRange> merges) const;

  // Whether the row says again what one of the header's rows says, as at the top of each printed page.
  bool is_repeated_in(const RowView& row) const;

  // In CSV, the most fields that one of the rows has.
  std::uint32_t fields() const { return fields_; }

 private:
  std::vector<std::vector<HeldCell>> levels_;
  std::uint32_t fields_ = 0;
};

}  // namespace sheaf
