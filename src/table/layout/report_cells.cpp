#include "table/layout/report_cells.h"

#include <algorithm>
#include <map>

#include "base/limits.h"
#include "table/rules/value.h"

namespace sheaf {
namespace {

constexpr std::int64_t kMostHeldBytes = 8 << 20;

std::int64_t bytes_of(const Rows& rows) {
  std::int64_t bytes = 0;
  for (const RowView& row : rows.rows) bytes += static_cast<std::int64_t>(row.cells.size_bytes()) + row.text_bytes();
  return bytes;
}

std::pair<std::uint32_t, std::uint32_t> corner_of(const CellRange& merge) {
  return {merge.first_row, merge.first_column};
}

// Thrown through the file's reader, to stop it.
struct ReadEnough : std::exception {};

}  // namespace

ReportCells::ReportCells(Reader read, const CellRange& window, std::vector<CellRange> merges, bool transpose)
    : read_(std::move(read)), window_(window), merges_(std::move(merges)) {
  if (transpose) this->transpose();
  std::ranges::sort(merges_, {}, corner_of);
}

CellRange ReportCells::area_of(std::uint32_t row, std::uint32_t column) const {
  const auto found = std::ranges::equal_range(merges_, std::pair(row, column), {}, corner_of);
  return found.empty() ? CellRange{row, row, column, column} : found.front();
}

void ReportCells::read(const std::function<void(const Rows&)>& consume, const std::function<bool()>& has_enough) {
  if (held_) {
    for (const Rows& rows : *held_) consume(rows);
    return;
  }
  std::vector<Rows> blocks;
  std::int64_t bytes = 0;
  const auto take = [&](Rows rows) {
    consume(rows);
    is_large_ = is_large_ || (bytes += bytes_of(rows)) > kMostHeldBytes;
    if (!is_large_) return blocks.push_back(std::move(rows));
    blocks.clear();
    if (has_enough && has_enough()) throw ReadEnough();
  };
  try {
    findings_ = read_(take).findings;
  } catch (const ReadEnough&) {
    return;
  }
  if (!is_large_) held_ = std::move(blocks);
}

void ReportCells::transpose() {
  const std::uint32_t top = window_.first_row;
  const auto columns = std::make_shared<std::map<std::uint32_t, std::vector<Cell>>>();
  Rows turned{.owners = {columns}};
  std::int64_t bytes = 0;
  findings_ =
      read_([&](const Rows& rows) {
        limits().transposed_bytes.check(bytes += bytes_of(rows), "the size of a sheet to transpose");
        limits().columns.check(rows.rows.back().number - top + 1, "the number of rows that transpose makes columns");
        turned.owners.append_range(rows.owners);
        for (const RowView& row : rows.rows) {
          for (Cell cell : row.cells) {
            if (is_blank(cell)) continue;
            const std::uint32_t number = cell.column + 1;
            cell.column = static_cast<std::uint16_t>(row.number - top);
            (*columns)[number].push_back(cell);
          }
        }
      }).findings;
  for (const auto& [number, cells] : *columns) turned.rows.push_back({.cells = cells, .number = number});
  held_.emplace();
  if (!turned.rows.empty()) held_->push_back(std::move(turned));

  std::erase_if(merges_, [&](const CellRange& merge) { return merge.first_row < top; });
  for (CellRange& merge : merges_) {
    merge = {merge.first_column + 1, merge.last_column + 1, merge.first_row - top, merge.last_row - top};
  }
  window_ = {.first_row = window_.first_column + 1};
  orientation_.transposed_from = top;
}

}  // namespace sheaf
