// Reads the figures of a report for the check of its totals, before its columns have types.
#pragma once

#include <optional>
#include <span>

#include "table/rules/layout.h"
#include "table/totals/proof.h"

namespace sheaf {

class FigureReader {
 public:
  // The first rows show the decimal separator, unless it is set.
  FigureReader(const SheetRules& rules, std::span<const RowView> first_rows);

  Value value(const Cell& cell) const;
  std::optional<Figure> figure(const Cell& cell) const { return figure_of(cell, value(cell)); }
  // Whether it is blank, or one of null_values.
  bool is_empty(const Cell& cell) const;
  // Whether it is a text that is no number, date or mark for "no value".
  bool is_word(const Cell& cell) const { return value(cell).shape == Shape::word && !is_placeholder(cell.text()); }

 private:
  ValueRules rules_;
};

}  // namespace sheaf
