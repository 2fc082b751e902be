// Where the layout settings enter the reading of a plain table.
#pragma once

#include <functional>

#include "table/layout/frame.h"
#include "table/layout/held_cell.h"
#include "table/sheet/row_tally.h"
#include "table/sheet/table_rows.h"

namespace sheaf {

// Takes out the rows after the end that stop_at or stop_at_gap sets, and those that skip_labels names.
class LaidOutRows {
 public:
  explicit LaidOutRows(const LayoutSettings& layout)
      : layout_(layout), end_(layout), skip_labels_(layout.skip_labels) {}

  void apply(Rows& rows);
  void report(Findings& findings) const;

 private:
  const LayoutSettings& layout_;
  TableEnd end_;
  Labels skip_labels_;
  RowTally skipped_;
  std::uint32_t previous_ = 0;
  bool has_gap_ = false;  // Since the last row that was kept.
};

// The columns that `cells` adds to a plain table.
class TitleColumns {
 public:
  TitleColumns() = default;
  // Reads the sheet as far as the cells, if there are any to find.
  TitleColumns(const SheetRows& sheet, const SheetRules& rules);

  Header added_to(Header header, const SheetSettings& settings) const;
  void apply(Rows& rows) const;

 private:
  std::uint32_t first_column_ = 0;
  std::vector<HeaderName> names_;
  std::vector<HeldCell> values_;
};

// As read_table_rows(), for a header that header_at or header_rows places.
SheetNotes read_under_placed_header(const SheetRows& sheet, const SheetRules& rules,
                                    const std::function<void(Header)>& take_header,
                                    const std::function<void(Rows)>& take_rows);

}  // namespace sheaf
