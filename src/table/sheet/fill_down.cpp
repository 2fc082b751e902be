#include "table/sheet/fill_down.h"

#include <algorithm>

#include "table/rules/value.h"
#include "table/sheet/rewrite_rows.h"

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
  rewrite_rows(rows, sources_.size(), [this](const RowView& row, std::vector<Cell>& cells) { fill_row(row, cells); });
  for (Source& source : sources_) {
    if (source.text) rows.owners.push_back(source.text);
    if (!source.above || source.above->text_bytes() == 0) continue;
    source.text = std::make_shared<const std::string>(source.above->text());
    source.above->characters = source.text->data();
  }
}

}  // namespace sheaf
