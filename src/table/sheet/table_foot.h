// Notes and end markers under a table. Rows that could be such are held back until a full row follows, or nothing.
#pragma once

#include <span>

#include "table/sheet/first_rows.h"
#include "table/sheet/row_tally.h"
#include "table/sheet/table_rows.h"

namespace sheaf {

// What the rows above the foot were like.
struct TableBody {
  std::uint32_t last_row = 0;
  bool has_full_rows = false;
  bool has_lone_cells = false;
  bool has_gaps = false;
};

class TableFoot {
 public:
  TableFoot(const Header& header, FirstRows& first_rows);

  // Puts the rows that were held before these, and holds those at their end.
  void hold_back(Rows& rows);
  // At the sheet's end: the held rows that are data.
  Rows release(const TableBody& body, std::span<const CellRange> merges);

  void report(Findings& findings) const;

 private:
  enum class Role { data, in_doubt, note };

  bool may_be_note(const RowView& row) const;
  Role role_of(const RowView& row, bool after_gap, const TableBody& body, std::span<const CellRange> merges);

  const Header& header_;
  FirstRows& first_rows_;
  Rows held_;
  RowTally notes_;
  RowTally in_doubt_;
  std::string first_text_;
  std::string first_cell_;
};

}  // namespace sheaf
