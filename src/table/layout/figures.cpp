#include "table/layout/figures.h"

#include <algorithm>

#include "base/text.h"
#include "table/value_text.h"

namespace sheaf {

FigureReader::FigureReader(const SheetRules& rules, std::span<const RowView> first_rows)
    : rules_(rules.value_rules({rules.settings.decimal_separator, rules.settings.date_order})) {
  if (rules_.conventions.decimal_separator != 0) return;
  int lead_of_point = 0;
  for (const RowView& row : first_rows) {
    for (const Cell& cell : row.cells) {
      const Value shown = cell_value(cell, rules_);
      lead_of_point += (shown.has(Trait::proves_point) ? 1 : 0) - (shown.has(Trait::proves_comma) ? 1 : 0);
    }
  }
  if (lead_of_point != 0) rules_.conventions.decimal_separator = lead_of_point > 0 ? '.' : ',';
}

Value FigureReader::value(const Cell& cell) const {
  const Value found = cell_value(cell, rules_);
  if (!is_two_way_number(found.shape)) return found;
  // Figures that all read two ways add up in either reading. The column's type is settled later, and more strictly.
  ValueRules as_thousands = rules_;
  as_thousands.conventions.decimal_separator = separator_if_grouped(found.shape);
  return cell_value(cell, as_thousands);
}

bool FigureReader::is_empty(const Cell& cell) const {
  if (cell.kind != CellKind::text) return false;
  const std::string_view text = trim(cell.text());
  return text.empty() || std::ranges::contains(rules_.null_values, text);
}

}  // namespace sheaf
