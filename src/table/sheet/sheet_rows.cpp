#include "table/sheet/sheet_rows.h"

#include <algorithm>

#include "base/error.h"
#include "table/doubts.h"
#include "table/rules/value.h"
#include "table/sheet/merge_cover.h"

namespace sheaf {
namespace {

RowFormula formula_of(const CellBlock& block, const Row& row, std::span<const Cell> cells, const CellRange& window) {
  RowFormula found = RowFormula::none;
  for (const SumFormula& sum : block.sums_of(row)) {
    const CellRange& over = sum.over;
    const auto cell = std::ranges::lower_bound(cells, sum.column, {}, &Cell::column);
    // A sum across its own row, or a running sum of the next column, is a value like any other.
    const bool own_column = over.first_column == sum.column && over.last_column == sum.column;
    const bool in_table = over.last_row >= window.first_row && over.first_row <= window.last_row;
    if (!own_column || !in_table || cell == cells.end() || cell->column != sum.column) continue;
    const bool has_result = cell->kind == CellKind::number
                                ? !cell->unsure || cell->number != 0
                                : cell->kind != CellKind::uncached && cell->kind != CellKind::error;
    found = std::max(found, sum.adds && has_result ? RowFormula::sum : RowFormula::other);
  }
  return found;
}

std::span<Cell> outside_columns(std::span<Cell> cells, std::span<const CellRange> runs) {
  const auto removed =
      std::ranges::remove_if(cells, [&](const Cell& cell) { return covers_column(runs, cell.column); });
  return cells.first(cells.size() - removed.size());
}

// Moves the names one column to the right, if their line is one field shorter than the next.
void leave_corner_empty(CellBlock& block) {
  if (block.rows.size() < 2 || block.rows[0].fields + 1 != block.rows[1].fields) return;
  ++block.rows[0].fields;
  for (Cell& cell : block.cells_of(block.rows[0])) ++cell.column;
}

std::span<Cell> within_columns(std::span<Cell> cells, const CellRange& window) {
  while (!cells.empty() && cells.front().column < window.first_column) cells = cells.subspan(1);
  while (!cells.empty() && cells.back().column > window.last_column) cells = cells.first(cells.size() - 1);
  return cells;
}

}  // namespace

SheetRows::SheetRows(Workbook& workbook, std::size_t sheet, CellRange range, const SheetRules& rules, Effort effort)
    : workbook_(workbook), sheet_(sheet), effort_(std::move(effort)) {
  const auto footer_lines = static_cast<std::uint32_t>(rules.settings.csv.skip_footer_lines);
  if (footer_lines > 0 && !rules.csv()) {
    std::uint32_t last_row = 0;
    read([&](const Rows& rows) { last_row = rows.rows.back().number; });
    range.last_row = std::min(range.last_row, last_row - std::min(last_row, footer_lines));
  }
  range.first_row = std::max<std::uint32_t>(range.first_row, rules.settings.csv.skip_header_lines + 1);
  window_ = range;
  skips_hidden_rows_ = rules.settings.skip_hidden;
  row_names_ = rules.settings.row_names;
  if (rules.settings.skip_hidden && !rules.csv()) skipped_columns_ = workbook.survey(sheet, effort_).hidden_columns;
}

bool covers_column(std::span<const CellRange> runs, std::uint32_t column) {
  return std::ranges::any_of(
      runs, [&](const CellRange& run) { return run.first_column <= column && column <= run.last_column; });
}

void SheetRows::apply_merges(std::vector<CellRange> merges, std::uint32_t header_row) {
  header_row_ = header_row;
  merges_ = std::move(merges);
  std::ranges::sort(merges_, {}, &CellRange::first_row);
}

SheetNotes SheetRows::read(const std::function<void(Rows)>& consume) const {
  MergeCover cover(merges_, header_row_, workbook_.untyped());
  bool is_first_block = true;
  std::uint32_t last_row = 0;
  bool has_gap = false;  // Among the hidden rows that were just left out.
  // A workbook lists its merges after its cells, and so is read to the end.
  const bool may_stop_early = workbook_.delimiter().has_value();
  const auto take_block = [&](CellBlock given) {
    throw_if_cancelled(effort_.stop);
    if (std::exchange(is_first_block, false) && row_names_) leave_corner_empty(given);
    const auto block = std::make_shared<CellBlock>(std::move(given));
    Rows kept{.owners = {block}};
    kept.rows.reserve(block->rows.size());
    for (const Row& row : block->rows) {
      if (row.number < window_.first_row || row.number > window_.last_row) continue;
      std::span<Cell> cells = within_columns(block->cells_of(row), window_);
      if (!merges_.empty()) cells = cover.apply(row.number, cells, block->owners);
      if (!skipped_columns_.empty()) cells = outside_columns(cells, skipped_columns_);
      if (std::ranges::all_of(cells, is_blank)) continue;
      const bool follows = std::exchange(last_row, row.number) + 1 == row.number;
      if (row.hidden && skips_hidden_rows_) [[unlikely]] {
        has_gap |= !follows;
        continue;
      }
      const bool adjoins = !std::exchange(has_gap, false) && follows;
      const RowFormula formula = block->sums.empty() ? RowFormula::none : formula_of(*block, row, cells, window_);
      kept.rows.push_back({cells, row.number, row.fields, row.line, row.hidden, adjoins, row.outline, formula});
    }
    if (!kept.rows.empty()) consume(std::move(kept));
    return !may_stop_early || block->rows.empty() || block->rows.back().number < window_.last_row;
  };
  SheetNotes notes = workbook_.read(sheet_, take_block, effort_);
  // A reader only warns, since its cells may be shown as they are. A table is not made of cells that may be wrong.
  for (Finding& finding : notes.findings) {
    if (!is_doubt(finding.code)) continue;
    finding.severity = Severity::error;
    finding.fixes.push_back(accepting("Read the cells as they stand", finding.code));
  }
  return notes;
}

}  // namespace sheaf
