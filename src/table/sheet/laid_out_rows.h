// Where the layout settings enter the reading of a sheet.
#pragma once

#include <functional>

#include "table/sheet/table_rows.h"

namespace sheaf {

// Passes on the rows that come before stop_at or stop_at_gap ends the table.
std::function<void(Rows)> until_table_end(const LayoutSettings& layout, std::function<void(Rows)> take_rows);

// As read_table_rows(), for a header that header_at or header_rows places.
SheetNotes read_under_placed_header(const SheetRows& sheet, const SheetRules& rules,
                                    const std::function<void(Header)>& take_header,
                                    const std::function<void(Rows)>& take_rows);

}  // namespace sheaf
