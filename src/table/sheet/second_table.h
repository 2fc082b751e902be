// Watches for the header of another table among the rows.
#pragma once

#include <optional>
#include <string>

#include "table/sheet/first_rows.h"
#include "table/sheet/table_rows.h"

namespace sheaf {

class SecondTable {
 public:
  SecondTable(const Header& header, const CellRange& window, FirstRows& first_rows);

  // `gap` is the number of empty rows just above.
  void check(const RowView& row, std::uint32_t gap) {
    if (gap > 0 || watching_) [[unlikely]] {
      check_after_gap(row, gap);
    }
    last_row_ = row.number;
  }
  // For a row that holds the header's names: in other places, or under a `title` of its own.
  void note_header(const RowView& row, const std::string& title);
  bool has_title() const { return !title_.empty(); }

  std::int64_t gaps() const { return gaps_; }
  void report(Findings& findings) const;

 private:
  enum class Sign { none, wide_gap, names };

  struct Start {
    std::uint32_t row = 0;
    CellRange above;  // The first table.
    CellRange below;
    std::string names;
    std::string first_text;  // Of its title or its header.
    std::string own_name;    // One that the first header lacks, if it has any.
    Sign sign = Sign::none;
    bool at_first_gap = false;
  };

  void check_after_gap(const RowView& row, std::uint32_t gap);
  Sign sign_of_header(const RowView& row);
  Start start_at(const RowView& row, Sign sign) const;

  const Header& header_;
  CellRange window_;
  FirstRows& first_rows_;
  std::uint32_t last_row_ = 0;
  std::int64_t gaps_ = 0;
  bool watching_ = false;
  std::uint32_t row_before_gap_ = 0;
  std::uint32_t gap_ = 0;
  std::string title_;
  std::optional<Start> awaiting_rows_;
  std::optional<Start> found_;
};

}  // namespace sheaf
