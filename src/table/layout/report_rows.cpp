#include "table/layout/report_rows.h"

#include "table/layout/frame.h"
#include "table/value_text.h"

namespace sheaf {

std::string ReportRow::name() const { return claimant == nullptr ? "" : tidy_label(cell_text(*claimant)); }

ReportRows::ReportRows(ReportCells& sheet, const ReportTop& top, const ReportColumns& columns,
                       const FigureReader& figures, const LayoutSettings& layout)
    : sheet_(sheet),
      top_(top),
      columns_(columns),
      figures_(figures),
      layout_(layout),
      totals_(layout.total_labels),
      skipped_(layout.skip_labels) {}

void ReportRows::read(const Consumer& consume) const {
  TableEnd end(layout_);
  std::uint32_t previous = 0;
  sheet_.read([&](const Rows& block) {
    for (const RowView& view : block.rows) {
      if (view.number < top_.body_row) continue;
      if (end.is_past(view)) return;
      ReportRow row = classify(view);
      row.after_gap = previous != 0 && view.gap_after(previous) > 0;
      previous = view.number;
      consume(row, block);
    }
  });
}

void ReportRows::note_label(ReportRow& row, const Cell& cell) const {
  ++row.labels;
  row.label = &cell;
  if (skipped_.match(cell)) row.kind = ReportRow::Kind::skipped;
  TotalLabel claim = cell.kind == CellKind::text ? total_label(cell.text()) : TotalLabel::none;
  if (totals_.match(cell)) claim = TotalLabel::listed;
  if (claim < row.claim) return;
  row.claim = claim;
  row.claimant = &cell;
}

bool ReportRows::is_banner(const RowView& row, const Cell& cell) const {
  if (layout_.sections.empty()) return false;
  const CellRange area = sheet_.area_of(row.number, cell.column);
  return area.last_column > area.first_column || (columns_.has_figures() && figures_.is_word(cell));
}

ReportRow ReportRows::classify(const RowView& view) const {
  ReportRow row{.view = view};
  if (top_.header_rows.is_repeated_in(view)) {
    row.kind = ReportRow::Kind::header;
    return row;
  }
  const Cell* value = nullptr;
  std::uint32_t values = 0;
  for (const Cell& cell : view.cells) {
    if (cell.kind == CellKind::text && is_blank(cell)) continue;
    const ColumnUse use = columns_.use(cell.column);
    if (use == ColumnUse::label) note_label(row, cell);
    if (use != ColumnUse::value && use != ColumnUse::total) continue;
    ++values;
    value = &cell;
  }
  if (row.kind == ReportRow::Kind::skipped) return row;
  if (values == 0) row.kind = ReportRow::Kind::label_only;
  if (values == 1 && row.labels == 0 && is_banner(view, *value)) {
    row.kind = skipped_.match(*value) ? ReportRow::Kind::skipped : ReportRow::Kind::banner;
    row.label = row.claimant = value;
  }
  return row;
}

FigureLine ReportRows::line_of(const ReportRow& row) const {
  FigureLine line{.number = row.view.number, .label = row.claim, .texts = row.labels, .after_gap = row.after_gap};
  if (row.kind != ReportRow::Kind::data) return line;
  line.name = row.name();
  line.figures.reserve(row.view.cells.size());
  for (const Cell& cell : row.view.cells) {
    const ColumnUse use = columns_.use(cell.column);
    if (use != ColumnUse::value && use != ColumnUse::total) continue;
    if (const auto figure = figures_.figure(cell)) line.figures.push_back(*figure);
  }
  if (row.view.formula == RowFormula::sum) line.label = std::max(line.label, TotalLabel::certain);
  if (row.view.formula == RowFormula::other && line.label != TotalLabel::listed) line.label = TotalLabel::declared;
  return line;
}

}  // namespace sheaf
