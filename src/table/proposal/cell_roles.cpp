#include "table/proposal/cell_roles.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "table/layout/report.h"
#include "table/sheet/read_report.h"
#include "table/sheet/table_rows.h"

namespace sheaf {
namespace {

void note_top(const ReportTop& top, const Orientation& orientation, CellRoles& found) {
  for (const HeaderColumn& column : top.header) {
    for (const auto& part : column.parts) {
      if (!part) continue;
      found.roles[orientation.place(part->row, part->cell.column)] = CellRole::header;
      found.header_cells[column.position].push_back(orientation.cell(part->row, part->cell.column));
    }
  }
  for (const TitleCells::Found& title : top.titles) {
    found.roles[orientation.place(title.where.row, title.where.column)] = CellRole::title;
    if (title.label) found.roles[orientation.place(title.label->row, title.label->column)] = CellRole::title;
  }
}

CellRole role_in_report(const Report& report, const ReportRow& row, const Cell& cell) {
  if (row.kind == ReportRow::Kind::header) return CellRole::header;
  const ColumnUse use = report.columns.use(cell.column);
  if (row.kind == ReportRow::Kind::skipped || use == ColumnUse::skipped) return CellRole::left_out;
  if (use == ColumnUse::unnamed) return report.settings.columns.empty() ? CellRole::none : CellRole::left_out;
  const std::uint32_t number = row.view.number;
  const RowTotal* total = report.totals.at_row(number);
  if (&cell == row.label && !report.gives_rows(row)) {
    const auto heads = [&](const SectionStart& start) {
      return std::ranges::contains(start.headings, number, &HeldCell::row);
    };
    if ((total == nullptr ? report.is_heading(number) : total->is_above) &&
        std::ranges::any_of(report.sections.starts, heads)) {
      return CellRole::section;
    }
  }
  if (total != nullptr || use == ColumnUse::total) return CellRole::total;
  if (!report.gives_rows(row)) return CellRole::left_out;
  return use == ColumnUse::value ? CellRole::value : CellRole::label;
}

void find_report_roles(const SheetRows& sheet, const SheetRules& rules, CellRoles& found) {
  Report report(report_cells(sheet, rules), rules);
  if (!report.top.has_rows) return;
  report.study();
  const Orientation& orientation = report.sheet.orientation();
  report.rows.read([&](const ReportRow& row, const Rows&) {
    for (const Cell& cell : row.view.cells) {
      found.roles[orientation.place(row.view.number, cell.column)] = role_in_report(report, row, cell);
    }
  });
  note_top(report.top, orientation, found);
  found.others = CellRole::left_out;
}

bool has_row(const Part* part, std::uint32_t row) {
  const auto& runs = part->rows.runs();
  const auto after = std::ranges::upper_bound(runs, row, {}, &RowNumbers::Run::first);
  return after != runs.begin() && row < after[-1].first + after[-1].count;
}

void find_table_roles(const SheetRows& sheet, const SheetRules& rules, const Part* part, const Part* with_totals,
                      CellRoles& found) {
  Header header;
  read_table_rows(
      sheet, rules, [&](Header given) { header = std::move(given); },
      [&](const Rows& rows) {
        for (const RowView& row : rows.rows) {
          const bool is_read = part == nullptr || has_row(part, row.number);
          const bool is_total = !is_read && with_totals != nullptr && has_row(with_totals, row.number);
          for (const Cell& cell : row.cells) {
            const std::int32_t slot = header.layout.slot(cell.column);
            CellRole role = is_read && slot >= 0 ? CellRole::value : is_total ? CellRole::total : CellRole::left_out;
            if (is_read && slot == Layout::kUnnamed) role = CellRole::none;
            found.roles[{row.number, cell.column}] = role;
          }
        }
      });
  found.others = CellRole::left_out;
  // The header was searched for, and is now read again from the row where it was found.
  SheetSettings placed = rules.settings;
  if (header.row != 0 && !placed.layout.places_header()) {
    placed.header = HeaderRule::row;
    placed.header_row = header.row - sheet.window().first_row + 1;
  }
  ReportCells cells = report_cells(sheet, rules);
  note_top(read_top(cells, placed), {}, found);
}

}  // namespace

const char* role_name(CellRole role) {
  constexpr std::array kNames = {"none", "value", "header", "label", "section", "title", "total", "left_out"};
  return kNames.at(static_cast<std::size_t>(role));
}

CellRoles find_roles(const SheetRows& sheet, const SheetRules& rules, const Part* part, const Part* with_totals) {
  CellRoles found;
  try {
    if (rules.settings.layout.reshapes()) {
      find_report_roles(sheet, rules, found);
    } else {
      find_table_roles(sheet, rules, part, with_totals, found);
    }
  } catch (const Error& error) {
    // The caller has met the same error in reading the sheet. The roles that were found before it still hold.
    if (error.failure() != Failure::bad_file) throw;
  }
  return found;
}

}  // namespace sheaf
