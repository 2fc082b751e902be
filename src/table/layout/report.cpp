#include "table/layout/report.h"

#include "base/error.h"
#include "table/layout/stray_cells.h"

namespace sheaf {
namespace {

std::optional<OutlineRow> outline_row(const ReportRow& row, const ReportTotals& totals) {
  using enum OutlineRow::Kind;
  if (row.kind == ReportRow::Kind::skipped || row.kind == ReportRow::Kind::header) return std::nullopt;
  if (row.label == nullptr) return std::nullopt;
  const RowTotal* total = totals.at_row(row.view.number);
  OutlineRow outlined{.label = HeldCell(*row.label, row.view.number),
                      .indent = indent_of(row.view, *row.label),
                      .has_one_label = row.labels == 1};
  if (row.label->kind == CellKind::text) outlined.label.set_text(tidy_label(row.label->text()));
  if (row.kind == ReportRow::Kind::banner) {
    outlined.kind = banner;
  } else if (total != nullptr) {
    outlined.kind = total->is_above ? total_above : total_below;
    outlined.last_row = total->last_row;
  } else if (row.kind == ReportRow::Kind::label_only && (row.labels == 1 || row.label->bold)) {
    // A code and a name without figures are an item that has none, unless they are set off as a heading.
    outlined.kind = label_only;
  }
  return outlined;
}

}  // namespace

Report::Report(ReportCells cells, const SheetRules& rules)
    : settings(rules.settings),
      sheet(std::move(cells)),
      top(read_top(sheet, settings)),
      figures(rules, top.rows.rows),
      columns(top.has_rows ? ReportColumns(top, sheet, settings, figures) : ReportColumns()),
      rows(sheet, top, columns, figures, settings.layout) {}

Findings Report::study() {
  StrayCells strays(columns, figures, sheet.orientation(), settings);
  totals = check_totals(rows, top, columns, sheet.orientation(), settings, [&](const ReportRow& row) {
    strays.add(row);
    last_row = row.view.number;
  });
  for (const std::uint32_t position : totals.columns) columns.mark_total(position);
  notes_row = strays.notes_row();
  Findings findings = strays.finish();
  append(findings, totals.findings);
  append(findings, sheet.findings());
  if (settings.layout.sections.empty()) return findings;

  Outline outline(settings.layout.sections, sheet.orientation());
  rows.read([&](const ReportRow& row, const Rows&) {
    if (auto outlined = outline_row(row, totals)) outline.add(std::move(*outlined));
  });
  sections = outline.finish();
  // A total that does not add up is taken for a row, and may then seem to head a level of its own.
  if (sections.too_deep && !has_error(findings)) findings.push_back(*sections.too_deep);
  return findings;
}

bool Report::gives_rows(const ReportRow& row) const {
  const std::uint32_t number = row.view.number;
  if ((row.view.hidden && settings.skip_hidden) || totals.at_row(number) != nullptr) return false;
  if (row.kind == ReportRow::Kind::data) return true;
  return row.kind == ReportRow::Kind::label_only && row.labels > 0 && !settings.layout.unpivot && !is_heading(number) &&
         (notes_row == 0 || number < notes_row);
}

}  // namespace sheaf
