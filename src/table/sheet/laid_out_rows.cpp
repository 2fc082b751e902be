#include "table/sheet/laid_out_rows.h"

#include <algorithm>

#include "table/layout/frame.h"
#include "table/layout/header_columns.h"

namespace sheaf {
namespace {

Header placed_header(const HeaderRows& rows, std::uint32_t first_row, std::span<const CellRange> merges,
                     const SheetSettings& settings, Header header) {
  for (const HeaderColumn& column : rows.columns(first_row, merges)) {
    header.names.push_back({column.name(), column.position});
  }
  header.row = first_row + settings.layout.header_rows - 1;
  header.fields = rows.fields();
  header.layout = make_layout(header.names, first_row, settings, header.findings);
  return header;
}

}  // namespace

std::function<void(Rows)> until_table_end(const LayoutSettings& layout, std::function<void(Rows)> take_rows) {
  if (!layout.ends_table()) return take_rows;
  return [end = TableEnd(layout), take_rows = std::move(take_rows)](Rows rows) mutable {
    rows.rows.erase(std::ranges::find_if(rows.rows, [&](const RowView& row) { return end.is_past(row); }),
                    rows.rows.end());
    if (!rows.rows.empty()) take_rows(std::move(rows));
  };
}

SheetNotes read_under_placed_header(const SheetRows& sheet, const SheetRules& rules,
                                    const std::function<void(Header)>& take_header,
                                    const std::function<void(Rows)>& take_rows) {
  const SheetSettings& settings = rules.settings;
  std::vector<CellRange> merges;
  if (settings.layout.header_rows > 1 && !rules.csv()) merges = sheet.read([](const Rows&) {}).merges;
  HeaderPlace place(settings, sheet.window());
  HeaderRows header_rows(settings.layout.header_rows);
  Header above;
  bool has_header = false;
  bool given = false;
  const auto give_header = [&] {
    place.require_found();
    if (!std::exchange(given, true)) take_header(placed_header(header_rows, place.first_row(), merges, settings, std::move(above)));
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
