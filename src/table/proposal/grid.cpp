#include "table/proposal/grid.h"

#include <algorithm>

#include "base/text.h"
#include "table/layout/figures.h"
#include "table/layout/labels.h"
#include "table/value_text.h"

namespace sheaf::proposal {
namespace {

bool is_mark(std::string_view text) {
  constexpr std::string_view kSigns[] = {"x", "\u2026", "\u2013", "\u2014", "\u00b7", "\u2020"};
  return is_placeholder(text) || (text.size() <= 4 && text.find_first_not_of(".-:*/_") == std::string_view::npos) ||
         std::ranges::any_of(kSigns, [&](std::string_view sign) { return equals_ascii_case(text, sign); });
}

GridCell describe_cell(const Cell& cell, const ValueRules& rules, const FigureReader& figures) {
  GridCell found{.cell = &cell, .text = tidy_label(cell_text(cell)), .value = cell_value(cell, rules)};
  switch (family_of(found.value.shape)) {
    case Family::none: found.sort = Sort::mark; break;
    case Family::number: found.sort = Sort::number; break;
    case Family::boolean: found.sort = Sort::boolean; break;
    case Family::text: found.sort = is_mark(found.text) ? Sort::mark : Sort::word; break;
    default: found.sort = Sort::date;
  }
  if (found.value.shape == Shape::short_year) found.sort = Sort::date;
  if (found.value.shape == Shape::overlong) found.sort = Sort::number;
  if (found.sort == Sort::number) {
    const auto figure = figures.figure(cell);
    found.number = figure ? figure->value : std::strtod(found.text.c_str(), nullptr);
  }
  return found;
}

}  // namespace

Grid::Grid(ReportCells sheet, const SheetRules& rules) : sheet_(std::move(sheet)) {
  constexpr std::size_t kMostSlots = 256 << 10;
  sheet_.read([&](const Rows& rows) {
    owners_.append_range(rows.owners);
    rows_.append_range(rows.rows);
  });
  std::vector<bool> used;
  for (const RowView& row : rows_) mark_filled(row, used);
  std::vector<std::size_t> indexes(used.size());  // The grid's column for each position.
  for (std::uint32_t position = 0; position < used.size(); ++position) {
    indexes[position] = positions_.size();
    if (used[position]) positions_.push_back(position);
  }
  if (rows_.empty()) return;
  rows_.resize(std::min(rows_.size(), kMostSlots / width()));
  cells_.resize(height() * width());
  filled_.resize(height());
  const ValueRules as_given = rules.value_rules({rules.settings.decimal_separator, rules.settings.date_order});
  const FigureReader figures(rules, rows_);
  for (std::size_t row = 0; row < height(); ++row) {
    for (const Cell& cell : rows_[row].cells) {
      if (is_blank(cell)) continue;
      cells_[row * width() + indexes[cell.column]] = describe_cell(cell, as_given, figures);
      ++filled_[row];
    }
  }
}

std::size_t Grid::first_column(std::size_t row) const {
  std::size_t column = 0;
  while (!at(row, column)) ++column;
  return column;
}

}  // namespace sheaf::proposal
