#pragma once

#include <string>
#include <vector>

#include "app/views/rows.h"
#include "app/views/shown_table.h"

namespace sheaf {

// A sort and filters as SQL for TableSql. As in a spreadsheet, text is compared without regard to case. What the
// user typed gets in only as a literal.
class RowOrder {
 public:
  // What cannot be meant is a `bad_filter` or `unknown_column` usage error.
  RowOrder(const std::vector<Column>& columns, const RowsRequest& request);

  bool is_plain() const { return sort_.empty() && tests_.empty(); }
  std::string condition() const;
  std::string keys() const { return sort_ + "n"; }
  std::size_t column_named(const std::string& name) const;

  // Refuses likewise a value that DuckDB cannot read as its column's type. It would otherwise just match no row.
  void check_values(TableSql& sql) const;

 private:
  struct Cast {
    std::string expression;
    std::string value;
    Column column;
  };

  std::string comparable(std::size_t column) const;
  std::string literal(const std::string& value, const Column& column);
  std::string test_of(const Json& filter);

  const std::vector<Column>& columns_;
  std::string sort_;
  std::vector<std::string> tests_;
  std::vector<Cast> casts_;
};

}  // namespace sheaf
