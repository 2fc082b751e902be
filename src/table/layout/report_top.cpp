#include "table/layout/report_top.h"

#include "table/layout/frame.h"

namespace sheaf {

ReportTop read_top(ReportCells& sheet, const SheetSettings& settings) {
  constexpr std::size_t kMostRows = 256;
  ReportTop top{.header_rows = HeaderRows(settings.layout.header_rows)};
  TitleCells titles(settings.layout.cells, sheet);
  HeaderPlace place(settings, sheet.window());
  TableEnd end(settings.layout);
  const auto take = [&](const Rows& rows) {
    top.has_rows = true;
    const std::size_t held = top.rows.rows.size();
    for (const RowView& row : rows.rows) {
      titles.add(row);
      const HeaderPlace::Zone zone = place.zone_of(row);
      if (zone == HeaderPlace::Zone::header) top.header_rows.add(row, row.number - place.first_row());
      if (zone != HeaderPlace::Zone::below || end.is_past(row)) continue;
      if (top.rows.rows.size() < kMostRows) top.rows.rows.push_back(row);
      mark_filled(row, top.filled);
    }
    if (top.rows.rows.size() > held) top.rows.owners.append_range(rows.owners);
  };
  // Without a header, only the last row shows which columns there are.
  sheet.read(take, [&] {
    return top.rows.rows.size() == kMostRows && titles.has_all() && settings.header != HeaderRule::none;
  });
  if (!top.has_rows) return top;
  place.require_found();
  top.titles = titles.finish();
  top.header_row = place.first_row();
  if (top.header_row == 0) return top;
  top.body_row = top.header_row + settings.layout.header_rows;
  top.header = top.header_rows.columns(top.header_row, sheet.merges());
  return top;
}

}  // namespace sheaf
