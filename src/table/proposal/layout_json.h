// Proposals and sheet views as the command line and the API give them.
#pragma once

#include "table/proposal/propose.h"
#include "table/proposal/sheet_view.h"

namespace sheaf {

// {columns: [{name, type}], rows: [[text or null]]}
void to_json(Json& json, const TablePreview& preview);
// {description, settings, plain, row_count, columns, rows, findings}
void to_json(Json& json, const ProposedLayout& proposal);
// {sheet, sheets_read, cells: [{cell, row, column, text, number, bold, indent, role}], merges, has_more, totals,
// row_count, columns, rows, origins: [[{cell, headers}]], findings}
void to_json(Json& json, const SheetView& view);

}  // namespace sheaf
