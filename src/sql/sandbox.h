// Users' SQL. Each sandbox is a fresh database that holds only its inputs. It runs nothing but a single SELECT whose
// table functions are on a list, cannot touch another file, and has limits on time and memory.
#pragma once

#include <string>
#include <vector>

#include "base/effort.h"
#include "sql/sql_session.h"

namespace sheaf {

struct SqlInput {
  std::string name;        // Any text. DuckDB compares names without regard to ASCII case.
  std::string path;        // A Parquet file.
  std::string row_column;  // If not empty, one more column of this name numbers the file's rows from 0.
};

class SqlSandbox {
 public:
  SqlSandbox(const std::vector<SqlInput>& inputs, const Effort& effort);

  // Streams the rows, with the types that DuckDB gives them. The Errors are `sql_refused` for what is not allowed,
  // `sql_error` for what DuckDB cannot parse or compute, and `limit_exceeded`. The sandbox stays usable after the first
  // two.
  void select(const std::string& sql, const SqlRowSink& consume);

  // Checks `sql` likewise, and runs `head` and `tail`, which are Sheaf's own, with its rows as the FROM clause between
  // them. Of two columns with one name, the second gains "_1".
  void select_from(const std::string& sql, const std::string& head, const SqlRowSink& consume,
                   const std::string& tail = "");

 private:
  void check(const std::string& sql);

  SqlSession session_;
  std::vector<std::string> names_;
};

// The tables that a SELECT reads, each once, as it spells them. What a sandbox would refuse is refused here too.
std::vector<std::string> tables_read_by(const std::string& sql, const Effort& effort);

// A SELECT without the semicolon at its end, if it has one, so that it can stand between brackets.
std::string as_subquery(std::string sql, const Effort& effort);

}  // namespace sheaf
