#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/containers/index_budget.h"
#include "formats/containers/row_log.h"

namespace sheaf {

struct HtmlCell {
  std::uint32_t columns = 1;
  std::uint32_t rows = 1;
  bool heading = false;
  bool literal = false;  // The page tells Excel that it is text.
  std::string stored;    // The number behind what is shown, where a spreadsheet program wrote the page.
};

// Lays the tables of a page under each other, with an empty row between them. A table within a cell of data is part of
// that cell's text; one within a table that only arranges the page is a table of its own. Events may come in any order.
class HtmlTables {
 public:
  HtmlTables(RowLog& log, IndexBudget& budget) : log_(log), budget_(budget), sheet_{.begin = log.size()} {}

  void start_table();
  void end_table();
  void start_row(bool hidden);
  void end_row();
  void start_cell(HtmlCell cell);
  void end_cell();
  void add_text(std::string_view piece);
  void break_line();

  bool is_open() const { return open_tables_ > 0; }
  bool in_cell() const { return cell_.has_value(); }
  bool has_data() const { return has_data_; }
  LoggedSheet finish();

 private:
  // Of the rows since a table last started or ended.
  struct Grid {
    std::uint32_t first_row = 0;
    std::size_t first_merge = 0;
    std::int64_t wide_rows = 0;            // With two values or more.
    std::vector<std::uint32_t> free_from;  // For each column, the first row that no cell above reaches into.
  };

  void end_grid();
  Cell cell_value() const;

  RowLog& log_;
  IndexBudget& budget_;
  LoggedSheet sheet_;
  Grid grid_{.first_row = 1};
  LoggedRow row_;
  std::optional<HtmlCell> cell_;
  std::string text_;
  char pending_space_ = 0;  // What parts the cell's text from any more of it.
  std::uint32_t row_number_ = 1;
  std::uint32_t column_ = 0;
  std::size_t headings_ = 0;  // Among the row's values.
  std::int64_t columns_passed_ = 0;
  int open_tables_ = 0;
  int tables_in_cell_ = 0;
  bool in_row_ = false;
  bool has_data_ = false;
};

}  // namespace sheaf
