// The rules that concern whole rows.
#pragma once

#include <bitset>
#include <cstdint>
#include <span>

#include "table/sheet/line_checks.h"
#include "table/sheet/second_table.h"
#include "table/sheet/table_foot.h"

namespace sheaf {

class RowChecks {
 public:
  // `totals` are the numbers of rows to leave out, rising.
  RowChecks(const Header& header, const SheetRules& rules, const CellRange& window,
            std::span<const std::uint32_t> totals);

  // Takes out the rows that are no data, and notes what is odd about the others. The last few may come out later.
  void apply(Rows& rows);
  // The data among the rows that were held back.
  Rows finish(const SheetNotes& notes);
  // The likeliest cause of the others comes first.
  Findings findings() const;

 private:
  void keep_data(Rows& rows);
  bool keep(const RowView& row);
  bool is_no_data(const RowView& row);
  bool repeats_header(const RowView& row);
  bool repeats_title(const RowView& row) const;
  void report_units(Findings& findings) const;

  const Header& header_;
  const SheetRules& rules_;
  std::span<const std::uint32_t> totals_;
  FirstRows first_rows_;
  LineChecks lines_;
  SecondTable second_table_;
  TableFoot foot_;
  std::bitset<4096> name_keys_;
  TableBody body_;
  bool keeps_headers_;
  bool keeps_notes_;
  bool follows_lone_text_ = false;  // Of the last row that was kept.
  std::string lone_text_;
  RowTally error_rows_;
  RowTally rules_drawn_;
  RowTally repeated_headers_;
  RowTally maybe_headers_;
};

}  // namespace sheaf
