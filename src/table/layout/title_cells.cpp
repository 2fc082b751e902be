#include "table/layout/title_cells.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "table/rules/value.h"

namespace sheaf {
namespace {

// A label matches with or without its colon.
std::string_view without_colon(std::string_view text) {
  text = trim(text);
  return text.ends_with(':') ? trim(text.substr(0, text.size() - 1)) : text;
}

HeldCell trimmed(const Cell& cell, std::uint32_t row) {
  HeldCell held(cell, row);
  if (cell.kind == CellKind::text) held.set_text(std::string(trim(cell.text())));
  return held;
}

}  // namespace

TitleCells::TitleCells(const std::vector<TitleCell>& wanted, const ReportCells& sheet) : sheet_(sheet) {
  for (const TitleCell& cell : wanted) {
    Search& search = searches_.emplace_back(cell, Labels(std::string(without_colon(cell.label))));
    if (cell.way != TitleCell::Way::address) continue;
    // An address means the sheet as the user sees it.
    const std::uint32_t top = sheet.orientation().transposed_from;
    search.found = Found{top == 0 ? ColumnCells::Source{cell.row, cell.column}
                                  : ColumnCells::Source{cell.column + 1, cell.row - top}};
  }
}

void TitleCells::find_label(Search& search, const RowView& row) const {
  for (auto cell = row.cells.begin(); cell != row.cells.end(); ++cell) {
    if (cell->kind != CellKind::text) continue;
    const std::string_view text = without_colon(cell->text());
    if (const std::size_t colon = text.find(':'); colon != text.npos && search.label.match(text.substr(0, colon))) {
      search.found = Found{{row.number, cell->column}, HeldCell(*cell, row.number)};
      search.found->value->set_text(std::string(trim(text.substr(colon + 1))));
      search.settled = true;
      return;
    }
    if (!search.label.match(text)) continue;
    const CellRange area = sheet_.area_of(row.number, cell->column);
    const ColumnCells::Source label{row.number, cell->column};
    if (search.wanted.way == TitleCell::Way::below) {
      search.found = Found{.where = {area.last_row + 1, cell->column}, .label = label};
      return;
    }
    // A long label runs over the next cell, so its value may stand one further. Another label there is no value.
    const auto next = std::find_if_not(cell + 1, row.cells.end(), is_blank);
    const bool is_value = next != row.cells.end() && next->column <= area.last_column + 2 &&
                          (next->kind != CellKind::text || !trim(next->text()).ends_with(':'));
    search.found = is_value ? Found{{row.number, next->column}, trimmed(*next, row.number)}
                            : Found{{row.number, area.last_column + 1}};
    search.found->label = label;
    search.settled = true;
    return;
  }
}

void TitleCells::add(const RowView& row) {
  for (Search& search : searches_) {
    if (!search.found) find_label(search, row);
    if (!search.found || search.settled || search.found->where.row > row.number) continue;
    search.settled = true;
    if (search.found->where.row < row.number) continue;
    const auto cell = std::ranges::find(row.cells, search.found->where.column, &Cell::column);
    if (cell != row.cells.end() && !is_blank(*cell)) search.found->value = trimmed(*cell, row.number);
  }
}

std::vector<TitleCells::Found> TitleCells::finish() const {
  std::vector<Found> found;
  for (const Search& search : searches_) {
    if (!search.found) {
      fail_file("label_not_found",
                fmt::format("no cell holds {}, the label that cells gives for column {}.",
                            in_quotes(search.wanted.label), in_quotes(search.wanted.name)),
                "Put the label back, or correct cells. The label must lie within range.",
                {.column = search.wanted.name});
    }
    found.push_back(*search.found);
  }
  return found;
}

}  // namespace sheaf
