// What pages of rows and profiles share: a version's snapshot, SQL over it, and its values as a screen shows them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "app/context.h"
#include "app/turns.h"
#include "sql/sql_session.h"
#include "store/history.h"
#include "table/table_file.h"

namespace arrow {
class Array;
}

namespace sheaf {

struct ShownTable {
  Datasource datasource;
  Version version;
  std::string path;  // The file never changes, so this is also a key for what is computed from it.
  std::shared_ptr<const TableFile> file;
};

// Takes VIEW. `version` is 0 for the current one.
ShownTable open_shown_table(const Context& context, const std::string& datasource, std::int64_t version);

// Sheaf's own SQL over the table `t`. Its columns are c0, c1 and so on, whatever their names, and `n` numbers its rows.
// Making one waits for the user's turn.
class TableSql {
 public:
  TableSql(const Context& context, const ShownTable& table, const Effort& effort);

  void select(const std::string& sql, const std::function<void(const arrow::RecordBatch&)>& consume);
  std::int64_t select_integer(const std::string& sql);

 private:
  Turn turn_;
  SqlSession session_;
};

// As JSON, with integers and decimals as strings: a browser would round them.
void append_exact_value(std::string& json, const arrow::Array& values, ColumnType type, std::int64_t row);

std::int64_t integer_at(const arrow::RecordBatch& batch, int column, std::int64_t row);

}  // namespace sheaf
