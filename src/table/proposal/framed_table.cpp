#include "table/proposal/framed_table.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "table/column_keys.h"
#include "table/layout/header_columns.h"
#include "table/layout/labels.h"
#include "table/value_text.h"

namespace sheaf::proposal {
namespace {

std::vector<HeaderColumn> header_of(const Grid& grid, const Frame& frame) {
  if (frame.header == frame.body) return {};
  const std::uint32_t top = grid.row(frame.header).number;
  HeaderRows rows(grid.row(frame.body - 1).number - top + 1);
  for (std::size_t row = frame.header; row < frame.body; ++row) rows.add(grid.row(row), grid.row(row).number - top);
  return rows.columns(top, grid.sheet().merges());
}

void measure_values(const FramedTable& table, TableColumn& column) {
  std::array<std::size_t, static_cast<std::size_t>(Sort::word) + 1> counts{};
  std::vector<double> magnitudes;
  for (const std::size_t row : table.data_rows) {
    const GridCell& cell = table.grid.at(row, column.index);
    if (cell.sort <= Sort::mark) continue;
    ++column.values;
    ++counts[static_cast<std::size_t>(cell.sort)];
    if (cell.sort != Sort::number || cell.number == 0) continue;
    magnitudes.push_back(magnitude_of(cell.number));
    column.has_fractions = column.has_fractions || cell.number != std::floor(cell.number);
  }
  column.sort = static_cast<Sort>(std::ranges::max_element(counts) - counts.begin());
  if (magnitudes.empty()) return;
  const auto middle = magnitudes.begin() + std::ssize(magnitudes) / 2;
  std::ranges::nth_element(magnitudes, middle);
  column.magnitude = *middle;
}

}  // namespace

double magnitude_of(double number) { return std::log10(std::abs(number)); }

FramedTable::FramedTable(const Grid& cells, const Frame& place) : grid(cells), frame(place) {
  for (std::size_t row = frame.body; row < frame.end; ++row) {
    if (grid.filled(row) > 1 || grid.width() == 1) data_rows.push_back(row);
  }
  const std::vector<HeaderColumn> header = header_of(grid, frame);
  for (std::size_t index = 0; index < grid.width(); ++index) {
    const std::uint32_t position = grid.position(index);
    TableColumn column{index, numbered_column(position, grid.sheet().window().first_column)};
    const auto named = std::ranges::equal_range(header, position, {}, &HeaderColumn::position);
    if (!named.empty()) {
      column.name = named.front().name();
      for (const auto& part : named.front().parts) {
        column.parts.push_back(part ? tidy_label(cell_text(part->cell)) : "");
        column.has_date_part |= part && (part->cell.kind == CellKind::date || part->cell.kind == CellKind::datetime);
      }
    }
    column.parts.resize(header.empty() ? 0 : header[0].parts.size());
    bool is_used = !named.empty();
    for (std::size_t row = frame.body; row < frame.end && !is_used; ++row)
      is_used = static_cast<bool>(grid.at(row, index));
    if (!is_used) continue;
    measure_values(*this, column);
    columns.push_back(std::move(column));
  }
  // One column of numbers, such as a rank or an account's number, may stand among the labels.
  std::size_t numbers = 0;
  for (std::size_t index = 0; index < columns.size() && numbers < 2; ++index) {
    const Sort sort = columns[index].sort;
    numbers += sort == Sort::number ? 1 : 0;
    if (sort > Sort::number && (numbers == 0 || columns[0].sort == Sort::number)) label_count = index + 1;
  }
  first_figures = std::min(label_count, columns.size());
  while (first_figures < columns.size() && columns[first_figures].sort != Sort::number) ++first_figures;
  if (first_figures == columns.size()) label_count = std::min<std::size_t>(1, columns.size());
}

}  // namespace sheaf::proposal
