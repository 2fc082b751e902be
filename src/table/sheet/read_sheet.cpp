#include "table/sheet/read_sheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "table/sheet/sheet_pass.h"
#include "table/sheet/totals.h"

namespace sheaf {
namespace {

std::vector<CellRange> merges_among_rows(const PassResult& pass) {
  const auto& runs = pass.part.rows.runs();
  if (runs.empty()) return {};
  std::vector<CellRange> merges = pass.merges;
  std::vector<std::uint32_t> positions;
  positions.reserve(pass.header.layout.columns.size());
  for (const LayoutColumn& column : pass.header.layout.columns) positions.push_back(column.position);
  std::ranges::sort(positions);
  std::erase_if(merges, [&](const CellRange& merge) {
    const auto next = std::ranges::lower_bound(positions, merge.first_column);
    const auto columns = std::ranges::upper_bound(positions, merge.last_column) - next;
    // A cell that is merely widened over columns that are none leaves nothing empty.
    const bool leaves_blanks = columns > 1 || (columns == 1 && merge.last_row > merge.first_row);
    return !leaves_blanks || merge.last_row < runs.front().first ||
           merge.first_row >= runs.back().first + runs.back().count;
  });
  return merges;
}

void report_merges(const PassResult& pass, Findings& findings) {
  const Layout& layout = pass.header.layout;
  std::vector<CellRange> merges = merges_among_rows(pass);
  std::erase_if(merges, [&](const CellRange& merge) {
    const std::int32_t slot = layout.slot(merge.first_column);
    return merge.first_column == merge.last_column && slot >= 0 && layout.columns[slot].fill_down;
  });
  if (merges.empty()) return;
  std::ranges::stable_sort(merges, {}, &CellRange::first_row);
  std::vector<std::string> names;
  for (std::size_t index = 0; index < merges.size() && index < 3; ++index) names.push_back(range_name(merges[index]));
  const std::int32_t slot = layout.slot(merges[0].first_column);
  findings.push_back(
      make_notice("merged_cells",
                  fmt::format("{} {} merged; a text or date is given to each row, and a number stays in its first.",
                              list_some(names, names.size(), std::ssize(merges)), merges.size() == 1 ? "is" : "are"),
                  "If a number is meant for each of its rows, list its column in fill_down.",
                  {.cell = cell_name(merges[0].first_row, merges[0].first_column),
                   .column = slot >= 0 ? layout.columns[slot].name : ""},
                  std::ssize(merges)));
}

}  // namespace

void fail_file_changing() {
  fail_file("file_changing", "the file changed while it was being read.", "Try again once it has been saved.");
}

Findings settle_findings(std::array<Findings, 3> groups, const SheetRules& rules) {
  Findings all;
  for (Findings& group : groups) {
    std::erase_if(group, [&](const Finding& finding) {
      return finding.severity == Severity::error && rules.accepts(finding.code, finding.place.column);
    });
    if (has_error(group)) {
      if (&group != &groups.back()) group = {*std::ranges::find(group, Severity::error, &Finding::severity)};
      throw Error(Failure::bad_file, std::move(group));
    }
    append(all, std::move(group));
  }
  return all;
}

std::optional<Part> read_sheet(SheetRows sheet, const std::string& name, const SheetRules& rules, PartSink& sink) {
  Foreknowledge known{.titles = TitleColumns(sheet, rules)};
  std::optional<PassResult> pass = run_pass(sheet, name, rules, known, sink);
  if (!pass) return std::nullopt;
  const auto read_again = [&](std::optional<Plans> plans) {
    known.plans = std::move(plans);
    pass = run_pass(sheet, name, rules, known, sink);
    if (!pass || (known.plans && !pass->written)) fail_file_changing();
  };

  if (std::vector<CellRange> merges = merges_among_rows(*pass); !merges.empty()) {
    sheet.apply_merges(std::move(merges), pass->header.row);
    read_again(std::nullopt);
  }
  // Only a pass that wrote all its rows has seen every sign of a total.
  if (!pass->written && !pass->may_have_totals) read_again(pass->plans);
  Totals totals;
  if (pass->may_have_totals && rules.settings.totals_row != TotalsRule::keep) {
    totals = audit_totals(sheet, known.titles, pass->plans, pass->declared_totals, rules);
    known.rows_to_drop = std::move(totals.rows_to_drop);
    if (!known.rows_to_drop.empty()) read_again(std::nullopt);
  }
  if (!pass->written) read_again(pass->plans);

  report_merges(*pass, pass->part.findings);
  pass->part.findings = settle_findings(
      {std::move(pass->row_findings), std::move(totals.findings), std::move(pass->part.findings)}, rules);
  return std::move(pass->part);
}

}  // namespace sheaf
