#include "table/sheet/read_report.h"

#include <algorithm>

#include "table/layout/reshaper.h"
#include "table/sheet/read_sheet.h"
#include "table/sheet/sheet_pass.h"

namespace sheaf {
namespace {

Header header_of(const Reshaper& shape, const Report& report) {
  Header header;
  for (const ReshapedColumn& column : shape.columns()) {
    header.names.push_back({column.name, column.position, std::make_shared<const ColumnCells>(column.cells)});
  }
  header.layout = make_layout(header.names, std::max(report.top.header_row, 1U), report.settings, header.findings,
                              report.sheet.window().first_column);
  return header;
}

// A label must be filled before its row is unpivoted, since a row without values gives none to take it from.
std::vector<std::uint32_t> take_fill_down(Layout& layout, std::uint32_t width) {
  std::vector<std::uint32_t> positions;
  for (LayoutColumn& column : layout.columns) {
    if (column.position < width && std::exchange(column.fill_down, false)) positions.push_back(column.position);
  }
  return positions;
}

}  // namespace

ReportCells report_cells(SheetRows sheet, const SheetRules& rules) {
  const LayoutSettings& layout = rules.settings.layout;
  if (!layout.sections.empty()) sheet.want_looks();
  // A sum takes in hidden rows too. They are left out once it has been checked.
  if (!layout.transpose) sheet.show_hidden_rows();
  std::vector<CellRange> merges = sheet.merges();
  sheet.apply_merges(merges, CellRange::kOpen);
  return {[sheet](const auto& consume) { return sheet.read(consume); }, sheet.window(), std::move(merges),
          layout.transpose};
}

std::optional<Part> read_report(const SheetRows& sheet, const std::string& name, const SheetRules& rules,
                                PartSink& sink) {
  Report report(report_cells(sheet, rules), rules);
  if (!report.top.has_rows) return std::nullopt;
  Findings of_layout = settle_findings({report.study()}, rules);
  const Reshaper shape(report);
  Header header = header_of(shape, report);
  const std::vector<std::uint32_t> fill_down = take_fill_down(header.layout, report.columns.width());
  const auto read = [&](const std::function<void(Rows)>& consume) { shape.read(fill_down, consume); };

  Foreknowledge known;
  PassResult pass = run_typing_pass(header, read, sheet, name, rules, known, sink);
  if (!pass.written) {
    known.plans = std::move(pass.plans);
    pass = run_typing_pass(header, read, sheet, name, rules, known, sink);
    if (!pass.written) fail_file_changing();
  }
  pass.part.findings = settle_findings({std::move(of_layout), {}, std::move(pass.part.findings)}, rules);
  return std::move(pass.part);
}

}  // namespace sheaf
