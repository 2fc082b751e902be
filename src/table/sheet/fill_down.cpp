#include "table/sheet/fill_down.h"

#include <algorithm>

#include "table/rules/value.h"

namespace sheaf {

FillDown::FillDown(const Layout& layout) {
  for (const LayoutColumn& column : layout.columns) {
    if (column.fill_down) sources_.push_back({.position = column.position});
  }
  std::ranges::sort(sources_, {}, &Source::position);
}

void FillDown::fill_row(const RowView& row, std::vector<Cell>& filled) {
  auto cell = row.cells.begin();
  for (Source& source : sources_) {
    for (; cell != row.cells.end() && cell->column < source.position; ++cell) filled.push_back(*cell);
    if (cell != row.cells.end() && cell->column == source.position) {
      if (!is_blank(*cell)) source.above = *cell;
      ++cell;
    }
    if (source.above) filled.push_back(*source.above);
  }
  filled.insert(filled.end(), cell, row.cells.end());
}

void FillDown::apply(Rows& rows) {
  if (sources_.empty()) return;
  std::size_t most_cells = 0;
  for (const RowView& row : rows.rows) most_cells += row.cells.size() + sources_.size();
  const auto filled = std::make_shared<std::vector<Cell>>();
  filled->reserve(most_cells);  // So that the rows can point into it as it grows.
  for (RowView& row : rows.rows) {
    const std::size_t first = filled->size();
    fill_row(row, *filled);
    row.cells = std::span(*filled).subspan(first);
  }
  rows.owners.push_back(filled);
  for (Source& source : sources_) {
    if (source.text) rows.owners.push_back(source.text);
    if (!source.above || source.above->text_bytes() == 0) continue;
    source.text = std::make_shared<const std::string>(source.above->text());
    source.above->characters = source.text->data();
  }
}

}  // namespace sheaf
