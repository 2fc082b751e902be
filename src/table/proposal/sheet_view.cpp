#include "table/proposal/sheet_view.h"

#include <algorithm>

#include "base/error.h"
#include "table/doubts.h"
#include "table/rules/value.h"
#include "table/sheet/sheet_choice.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

std::optional<KeptParts::Kept> try_reading(SampledWorkbook& workbook, const SheetSettings& settings,
                                           const Effort& effort, Findings& findings) {
  KeptParts sink;
  try {
    read_sample(workbook, settings, sink, effort);
  } catch (const Error& error) {
    if (error.failure() != Failure::bad_file) throw;
    findings = error.findings();
    return std::nullopt;
  }
  locate(findings = sink.parts.at(0).part.findings, workbook.path());
  return std::move(sink.parts[0]);
}

void add_cells(SampledWorkbook& workbook, std::size_t sheet, const CellRoles& roles, const ViewRequest& request,
               const Effort& effort, SheetView& view) {
  const auto take = [&](const CellBlock& block) {
    for (const Row& row : block.rows) {
      for (const Cell& cell : block.cells_of(row)) {
        if (is_blank(cell)) continue;
        const bool is_beyond = row.number > request.rows || cell.column >= request.columns;
        view.has_more = view.has_more || is_beyond;
        if (is_beyond) break;
        const auto role = roles.roles.find({row.number, cell.column});
        const bool starts_row = view.cells.empty() || view.cells.back().row != row.number;
        view.cells.push_back({row.number, cell.column, cell_text(cell), cell.kind == CellKind::number, cell.bold,
                              static_cast<std::uint32_t>(cell.indent + (starts_row ? row.outline : 0)),
                              role == roles.roles.end() ? roles.others : role->second});
      }
    }
    return true;
  };
  view.merges = workbook.read(sheet, take, effort).merges;
  std::erase_if(view.merges, [&](const CellRange& merge) {
    return merge.first_row > request.rows || merge.first_column >= request.columns;
  });
}

// A value's headers are the names over its column, and the labels and sections of its row.
void add_headers(const CellRoles& roles, TablePreview& preview) {
  const auto role_of = [&](const PreviewValue& value) {
    const CellRange place = *parse_range(value.cell);
    const auto found = roles.roles.find({place.first_row, place.first_column});
    return found == roles.roles.end() ? CellRole::none : found->second;
  };
  for (std::vector<PreviewValue>& row : preview.rows) {
    std::vector<std::string> labels;
    for (const PreviewValue& value : row) {
      if (value.text && (role_of(value) == CellRole::label || role_of(value) == CellRole::section))
        labels.push_back(value.cell);
    }
    for (PreviewValue& value : row) {
      const CellRole role = role_of(value);
      const auto names = roles.header_cells.find(value.position);
      if (names != roles.header_cells.end() && (role == CellRole::value || role == CellRole::label))
        value.headers = names->second;
      if (role == CellRole::value) value.headers.append_range(labels);
    }
  }
}

TotalsState totals_state(const Findings& findings) {
  const auto has = [&](const char* code) { return std::ranges::contains(findings, code, &Finding::code); };
  if (has("totals_disagree") || has("totals_in_doubt")) return TotalsState::disagree;
  return has("totals_dropped") ? TotalsState::agree : TotalsState::none;
}

}  // namespace

SheetView view_sheet(SampledWorkbook& workbook, const SheetSettings& settings, const ViewRequest& request,
                     const Effort& effort) {
  SheetView view;
  const std::vector<SheetInfo>& sheets = workbook.sheets();
  std::vector<ChosenSheet> chosen;
  try {
    chosen = choose_sheets(workbook, settings);
  } catch (const Error& error) {
    if (error.failure() != Failure::bad_file || sheets.empty()) throw;
    locate(view.findings = error.findings(), workbook.path());
    view.sheet = sheets[0].name;
    add_cells(workbook, 0, {}, request, effort, view);
    return view;
  }
  for (const ChosenSheet& sheet : chosen) view.sheets_read.push_back(sheets[sheet.index].name);
  const auto named = std::ranges::find(view.sheets_read, request.sheet);
  const ChosenSheet& shown = chosen[named == view.sheets_read.end() ? 0 : named - view.sheets_read.begin()];
  view.sheet = sheets[shown.index].name;

  SheetSettings own = settings;
  own.sheet = view.sheet;
  std::optional<KeptParts::Kept> table = try_reading(workbook, own, effort, view.findings);
  Findings ignored;
  if (!table) {
    for (const std::string_view code : kDoubts) own.accepted_doubts.push_back({std::string(code)});
    table = try_reading(workbook, own, effort, ignored);
  }
  std::optional<KeptParts::Kept> with_totals;
  if (table && !own.layout.reshapes()) {
    SheetSettings keeping = own;
    keeping.totals_row = TotalsRule::keep;
    with_totals = try_reading(workbook, keeping, effort, ignored);
  }
  const SheetRules rules{own, workbook.delimiter(), workbook.untyped(), workbook.path()};
  const CellRoles roles = find_roles(SheetRows(workbook, shown.index, shown.range, rules, effort), rules,
                                     table ? &table->part : nullptr, with_totals ? &with_totals->part : nullptr);
  add_cells(workbook, shown.index, roles, request, effort, view);
  view.totals = totals_state(view.findings);
  if (!table) return view;
  view.rows = table->part.rows.size();
  view.preview = table->preview(request.preview_rows);
  add_headers(roles, view.preview);
  return view;
}

}  // namespace sheaf
