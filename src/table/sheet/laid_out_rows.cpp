#include "table/sheet/laid_out_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "table/column_keys.h"
#include "table/layout/frame.h"
#include "table/layout/header_columns.h"
#include "table/layout/title_cells.h"
#include "table/sheet/read_report.h"
#include "table/sheet/rewrite_rows.h"

namespace sheaf {
namespace {

// A column without a name is one if `rename` gives it one.
void name_by_place(const CellRange& window, const SheetSettings& settings, Header& header) {
  for (const auto& [from, to] : settings.rename) {
    const auto place = column_number(from);
    if (!place || *place > limits().columns.value) continue;
    const auto position = static_cast<std::uint32_t>(window.first_column + *place - 1);
    const auto next = std::ranges::lower_bound(header.names, position, {}, &HeaderName::position);
    if (next == header.names.end() || next->position != position)
      header.names.insert(next, {ascii_lower(from), position});
  }
}

Header placed_header(const HeaderRows& rows, std::uint32_t first_row, std::span<const CellRange> merges,
                     const CellRange& window, const SheetSettings& settings, Header header) {
  for (const HeaderColumn& column : rows.columns(first_row, merges)) {
    header.names.push_back({column.name(), column.position});
  }
  name_by_place(window, settings, header);
  header.row = first_row + settings.layout.header_rows - 1;
  header.fields = rows.fields();
  header.layout = make_layout(header.names, first_row, settings, header.findings, window.first_column);
  return header;
}

}  // namespace

void LaidOutRows::apply(Rows& rows) {
  if (layout_.ends_table()) {
    rows.rows.erase(std::ranges::find_if(rows.rows, [&](const RowView& row) { return end_.is_past(row); }),
                    rows.rows.end());
  }
  if (skip_labels_.empty()) return;
  std::size_t kept = 0;
  for (RowView row : rows.rows) {
    const bool follows_gap = previous_ != 0 && row.gap_after(previous_) > 0;
    previous_ = row.number;
    has_gap_ = has_gap_ || follows_gap;
    if (std::ranges::any_of(
            row.cells, [&](const Cell& cell) { return cell.kind == CellKind::text && skip_labels_.match(cell); })) {
      skipped_.note(row.number);
      continue;
    }
    row.adjoins = !std::exchange(has_gap_, false);
    rows.rows[kept++] = row;
  }
  rows.rows.resize(kept);
}

void LaidOutRows::report(Findings& findings) const {
  if (!skipped_) return;
  findings.push_back(make_notice("left_out_by_layout",
                                 fmt::format("left out {}, as the layout says.", skipped_.describe()),
                                 "Nothing needs doing.", {}, skipped_.count));
}

TitleColumns::TitleColumns(const SheetRows& sheet, const SheetRules& rules)
    : first_column_(sheet.window().first_column) {
  // Beyond the columns of any sheet.
  constexpr std::uint32_t kFirstPosition = 60'000;
  const std::vector<TitleCell>& wanted = rules.settings.layout.cells;
  if (wanted.empty()) return;
  ReportCells cells = report_cells(sheet, rules);
  TitleCells search(wanted, cells);
  bool has_rows = false;
  const auto take = [&](const Rows& rows) {
    has_rows = true;
    for (const RowView& row : rows.rows) search.add(row);
  };
  cells.read(take, [&] { return search.has_all(); });
  if (!has_rows) return;
  for (TitleCells::Found& found : search.finish()) {
    const auto position = static_cast<std::uint16_t>(kFirstPosition + names_.size());
    names_.push_back({wanted[names_.size()].name, position,
                      std::make_shared<const ColumnCells>(ColumnCells{.stretches = {{0, {found.where}}}})});
    if (found.value) values_.emplace_back(std::move(*found.value)).cell.column = position;
  }
}

Header TitleColumns::added_to(Header header, const SheetSettings& settings) const {
  if (names_.empty()) return header;
  std::vector<HeaderName> names = names_;
  names.append_range(header.names);
  Findings said_before;
  header.layout = make_layout(names, std::max(header.row, 1U), settings, said_before, first_column_);
  return header;
}

void TitleColumns::apply(Rows& rows) const {
  if (values_.empty()) return;
  rewrite_rows(rows, values_.size(), [this](const RowView& row, std::vector<Cell>& cells) {
    cells.append_range(row.cells);
    for (const HeldCell& value : values_) cells.push_back(value.cell);
  });
}

SheetNotes read_under_placed_header(const SheetRows& sheet, const SheetRules& rules,
                                    const std::function<void(Header)>& take_header,
                                    const std::function<void(Rows)>& take_rows) {
  const SheetSettings& settings = rules.settings;
  std::vector<CellRange> merges;
  if (settings.layout.header_rows > 1) merges = sheet.merges();
  HeaderPlace place(settings, sheet.window());
  HeaderRows header_rows(settings.layout.header_rows);
  Header above;
  bool has_header = false;
  bool given = false;
  const auto give_header = [&] {
    place.require_found();
    if (!std::exchange(given, true))
      take_header(placed_header(header_rows, place.first_row(), merges, sheet.window(), settings, std::move(above)));
  };
  SheetNotes notes = sheet.read([&](Rows rows) {
    auto row = rows.rows.begin();
    for (; row != rows.rows.end(); ++row) {
      const HeaderPlace::Zone zone = place.zone_of(*row);
      if (zone == HeaderPlace::Zone::below) break;
      if (zone == HeaderPlace::Zone::above || settings.layout.header_rows > 1) above.add_title(*row);
      if (zone == HeaderPlace::Zone::above) continue;
      has_header = true;
      header_rows.add(*row, row->number - place.first_row());
    }
    rows.rows.erase(rows.rows.begin(), row);
    if (rows.rows.empty()) return;
    give_header();
    take_rows(std::move(rows));
  });
  place.require_found();
  if (has_header) give_header();
  return notes;
}

}  // namespace sheaf
