// The lines of a CSV file whose fields may not be where they belong: too many, too few, or lost within quotes.
#pragma once

#include "table/sheet/first_rows.h"
#include "table/sheet/row_tally.h"
#include "table/sheet/table_rows.h"

namespace sheaf {

class LineChecks {
 public:
  LineChecks(const Header& header, const SheetRules& rules, const CellRange& window, FirstRows& first_rows);

  // The row's cells must live until the next call.
  void check(const RowView& row) {
    if (row.line > previous_.line + 1) [[unlikely]] {
      check_quotes();
    }
    if (row.fields != header_.fields) [[unlikely]] {
      check_fields(row);
    } else {
      ++regular_lines_;
      ends_empty_ |= row.cells.back().column + 1U < row.fields;
    }
    previous_ = row;
  }
  // Before the cells of the last row that was checked go.
  void check_quotes();

  void report(Findings& findings) const;

 private:
  struct OddLines {
    RowTally lines;
    RowView first;  // Only its numbers are used.

    void note(const RowView& row);
  };

  void check_fields(const RowView& row);
  bool is_out_of_place(const RowView& row);
  void report_long(Findings& findings) const;
  void report_short(Findings& findings) const;

  const Header& header_;
  const SheetRules& rules_;
  bool sees_all_fields_;
  FirstRows& first_rows_;
  RowView previous_;
  std::int64_t regular_lines_ = 0;
  bool ends_empty_ = false;  // Some regular line does.
  OddLines long_;
  OddLines padded_;  // Too long by empty fields, and with a value in the last column.
  OddLines short_;
  OddLines out_of_place_;
  std::uint32_t last_short_line_ = 0;
  std::uint32_t last_short_fields_ = 0;
  RowTally swallowing_;
  std::string swallowing_cell_;
};

}  // namespace sheaf
