// Splits a sheet into its header and the rows under it.
#pragma once

#include <functional>
#include <vector>

#include "table/sheet/header_layout.h"
#include "table/sheet/row_tally.h"
#include "table/sheet/sheet_rows.h"

namespace sheaf {

struct Header {
  Layout layout;
  std::vector<HeaderName> names;  // Of all columns, kept or not.
  std::uint32_t row = 0;          // 0 with `header: none`.
  std::uint32_t fields = 0;       // In CSV, how many a record may have.
  // The texts of the first few rows above it, which each page may repeat.
  std::vector<std::vector<std::string>> titles;
  Findings findings;

  void add_title(const RowView& above);
  // Where the first of these rows meets the first column.
  Place start_of(const RowTally& rows) const;
};

// Reads the sheet once more. `take_header` is called before any rows, and not at all if the sheet is empty.
SheetNotes read_table_rows(const SheetRows& sheet, const SheetRules& rules,
                           const std::function<void(Header)>& take_header, const std::function<void(Rows)>& take_rows);

}  // namespace sheaf
