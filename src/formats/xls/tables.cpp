#include "formats/xls/tables.h"

#include "formats/biff/areas.h"

namespace sheaf {

// [MS-XLS] 2.4.114 and 2.5.266. The name that the user sees may follow in a record of its own (2.4.157).
void XlsTables::read(XlsRecord type, XlsRecords& records) {
  constexpr std::uint16_t kDisplayName = 2;
  Fields& body = records.body();
  if (type == XlsRecord::table || type == XlsRecord::external_table) {
    if (body.skip(19).u16() != 1) return;  // The number of its rectangles.
    const CellRange area = take_area(body.skip(6), Biff::xls);
    by_id_[body.skip(4).u32()] = tables_.size();
    const std::uint32_t totals_rows = body.skip(4).u32();
    body.skip(48);
    tables_.push_back({std::string(text_.take(records, 2)), area, totals_rows});
    budget_.spend(tables_.back().name.size());
  } else if (type == XlsRecord::table_extras && body.skip(12).u16() == kDisplayName) {
    const auto table = by_id_.find(body.u32());
    const std::string_view name = text_.take(records, 2);
    budget_.spend(name.size());
    if (table != by_id_.end() && !name.empty()) tables_[table->second].name = name;
  }
}

}  // namespace sheaf
