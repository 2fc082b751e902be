#include "table/layout/header_columns.h"

#include <algorithm>
#include <functional>
#include <ranges>

#include "base/text.h"
#include "table/layout/labels.h"
#include "table/rules/value.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

struct HeaderSlot {
  const HeldCell* part = nullptr;
  bool own = false;     // The cell itself holds the part.
  bool merged = false;  // A merge covers it, and so says exactly how far its name reaches.
};

// By level, then by position.
using HeaderGrid = std::vector<std::vector<HeaderSlot>>;

// A name that is merged downwards is one part, at its top level.
void spread_merge(HeaderGrid& grid, std::size_t top, const CellRange& merge) {
  const std::size_t bottom = std::min<std::size_t>(grid.size() - 1, top + (merge.last_row - merge.first_row));
  const std::size_t right = std::min<std::size_t>(grid[top].size() - 1, merge.last_column);
  const HeaderSlot corner = grid[top][merge.first_column];
  for (std::size_t level = top; level <= bottom; ++level) {
    for (std::size_t position = merge.first_column; position <= right; ++position) {
      grid[level][position] = {.part = level == top ? corner.part : nullptr, .merged = true};
    }
  }
  grid[top][merge.first_column].own = corner.own;
}

bool has_own_part(const HeaderGrid& grid, std::size_t position, std::size_t from_level) {
  return std::ranges::any_of(std::span(grid).subspan(from_level), [&](const auto& row) { return row[position].own; });
}

// A blank takes the name to its left, if that name heads a group of columns and no group above ends between them.
void spread_to_blanks(HeaderGrid& grid, std::size_t level) {
  for (std::size_t position = 1; position < grid[level].size(); ++position) {
    HeaderSlot& slot = grid[level][position];
    const HeaderSlot& left = grid[level][position - 1];
    if (slot.part != nullptr || slot.merged || left.merged) continue;
    const bool same_group = std::ranges::all_of(
        std::span(grid).first(level), [&](const auto& row) { return row[position].part == row[position - 1].part; });
    if (same_group && has_own_part(grid, position, level + 1) && has_own_part(grid, position - 1, level + 1)) {
      slot.part = left.part;
    }
  }
}

}  // namespace

std::string HeaderColumn::name() const {
  std::vector<std::string> texts;
  for (const auto& part : parts) {
    if (part) texts.push_back(cell_text(part->cell));
  }
  return join(texts, " ");
}

void HeaderRows::add(const RowView& row, std::uint32_t level) {
  fields_ = std::max(fields_, row.fields);
  for (const Cell& cell : row.cells) {
    if (is_blank(cell)) continue;
    HeldCell& held = levels_[level].emplace_back(cell, row.number);
    // A name of one row stays as written, as it does without a layout.
    if (held.text) held.set_text(levels_.size() > 1 ? tidy_label(cell.text()) : std::string(trim(cell.text())));
  }
}

bool HeaderRows::is_repeated_in(const RowView& row) const {
  return std::ranges::any_of(levels_, [&](const std::vector<HeldCell>& names) {
    const auto same = [](const HeldCell& name, const Cell& cell) {
      if (name.cell.column != cell.column || name.cell.kind != cell.kind) return false;
      if (cell.kind != CellKind::text) return name.cell.integer == cell.integer;
      return name.cell.text()[0] == trim(cell.text())[0] && tidy_label(name.cell.text()) == tidy_label(cell.text());
    };
    return names.size() > 1 && std::ranges::equal(names, row.cells | std::views::filter(std::not_fn(is_blank)), same);
  });
}

std::vector<HeaderColumn> HeaderRows::columns(std::uint32_t first_row, std::span<const CellRange> merges) const {
  std::uint32_t width = 0;
  for (const auto& cells : levels_) {
    if (!cells.empty()) width = std::max<std::uint32_t>(width, cells.back().cell.column + 1);
  }
  HeaderGrid grid(levels_.size(), std::vector<HeaderSlot>(width));
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    for (const HeldCell& held : levels_[level]) grid[level][held.cell.column] = {.part = &held, .own = true};
  }
  for (const CellRange& merge : merges) {
    const bool within = merge.first_row >= first_row && merge.first_row - first_row < grid.size();
    if (!within || merge.first_column >= width || grid[merge.first_row - first_row][merge.first_column].merged)
      continue;
    spread_merge(grid, merge.first_row - first_row, merge);
  }
  for (std::size_t level = 0; level + 1 < grid.size(); ++level) spread_to_blanks(grid, level);

  std::vector<HeaderColumn> columns;
  for (std::uint32_t position = 0; position < width; ++position) {
    // A name that is merely widened over its neighbours makes no columns of them.
    if (!has_own_part(grid, position, 0)) continue;
    HeaderColumn& column = columns.emplace_back(position);
    for (const auto& row : grid) {
      column.parts.push_back(row[position].part != nullptr ? std::optional(*row[position].part) : std::nullopt);
    }
  }
  return columns;
}

}  // namespace sheaf
