#include "table/sheet/merge_cover.h"

#include <algorithm>

#include "table/rules/value.h"

namespace sheaf {

MergeCover::Open* MergeCover::covering(std::uint32_t column) {
  const auto after = open_.upper_bound(column);
  if (after == open_.begin()) return nullptr;
  Open& open = std::prev(after)->second;
  return column <= open.merge.last_column ? &open : nullptr;
}

// Whatever could be added up stays in its first row, so that sums hold.
bool MergeCover::is_label(const Cell& cell) const {
  const Value value = cell_value(cell, {.null_values = {}, .csv = untyped_});
  const bool digits_as_text =
      cell.kind == CellKind::text && !untyped_ && value.shape == Shape::integer && value.traits == 0;
  const Family family = family_of(value.shape);
  return digits_as_text || (family != Family::none && family != Family::number && family != Family::time);
}

std::span<Cell> MergeCover::apply(std::uint32_t row, std::span<Cell> cells, Owners& owners) {
  for (; !waiting_.empty() && waiting_[0].first_row <= row; waiting_ = waiting_.subspan(1)) {
    if (waiting_[0].last_row >= row) open_.insert_or_assign(waiting_[0].first_column, Open{waiting_[0]});
  }
  std::erase_if(open_, [&](const auto& item) { return item.second.merge.last_row < row; });
  if (open_.empty()) return cells;
  const auto hidden = std::ranges::remove_if(cells, [&](const Cell& cell) {
    Open* open = covering(cell.column);
    if (open == nullptr) return false;
    if (row != open->merge.first_row || cell.column != open->merge.first_column) return true;
    if (row > header_row_ && open->merge.last_row > row && is_label(cell)) open->label.emplace(cell, row);
    return false;
  });
  cells = cells.first(cells.size() - hidden.size());
  // A label alone makes no row of an empty one.
  if (std::ranges::all_of(cells, is_blank)) return cells;

  std::shared_ptr<std::vector<Cell>> filled;
  for (const auto& [column, open] : open_) {
    if (!open.label || open.label->row == row) continue;
    if (!filled) filled = std::make_shared<std::vector<Cell>>(cells.begin(), cells.end());
    filled->push_back(open.label->cell);
    if (open.label->text) owners.push_back(open.label->text);
  }
  if (!filled) return cells;
  std::ranges::sort(*filled, {}, &Cell::column);
  owners.push_back(filled);
  return *filled;
}

}  // namespace sheaf
