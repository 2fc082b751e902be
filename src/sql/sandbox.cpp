#include "sql/sandbox.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "sql/select_check.h"

namespace sheaf {

SqlSandbox::SqlSandbox(const std::vector<SqlInput>& inputs, const Effort& effort) : session_(effort) {
  const auto set_up = [&](const std::string& sql) { session_.run(sql, [](const arrow::RecordBatch& /*batch*/) {}); };
  std::vector<std::string> paths;
  for (const SqlInput& input : inputs) {
    // Without hive_partitioning, a folder named a=b on the way to the file would add a column.
    set_up(fmt::format(
        "CREATE VIEW {} AS SELECT *{} FROM read_parquet({}, hive_partitioning = false)", sql_name(input.name),
        input.row_column.empty() ? "" : ", file_row_number AS " + sql_name(input.row_column), sql_text(input.path)));
    names_.push_back(input.name);
    paths.push_back(sql_text(input.path));
  }
  set_up(
      fmt::format("SET GLOBAL TimeZone = 'UTC'; SET allowed_paths = [{}]; SET enable_external_access = false; SET "
                  "lock_configuration = true",
                  join(paths, ", ")));
}

// DuckDB would look for any other name among its own views, and then among files.
void SqlSandbox::check(const std::string& sql) {
  for (const std::string& table : check_select(session_, sql)) {
    if (std::ranges::any_of(names_, [&](const std::string& name) { return equals_ascii_case(name, table); })) continue;
    fail("sql_refused", fmt::format("the SQL cannot read {}.", in_quotes(table)),
         "SQL reads only the datasources that it is given.");
  }
}

void SqlSandbox::select(const std::string& sql, const SqlRowSink& consume) {
  check(sql);
  if (const auto message = session_.attempt(sql, consume)) fail_sql(*message);
}

void SqlSandbox::select_from(const std::string& sql, const std::string& head, const SqlRowSink& consume,
                             const std::string& tail) {
  check(sql);
  const std::string statement = fmt::format("{} FROM query({}) {}", head, sql_text(sql), tail);
  if (const auto message = session_.attempt(statement, consume)) fail_sql(*message);
}

std::vector<std::string> tables_read_by(const std::string& sql, const Effort& effort) {
  SqlSession parser({.stop = effort.stop});
  return check_select(parser, sql);
}

// Only the parser can tell the semicolon that ends it from one in a text or a comment.
std::string as_subquery(std::string sql, const Effort& effort) {
  if (!sql.contains(';')) return sql;
  SqlSession parser({.stop = effort.stop});
  while (sql.contains(';') && !is_parsed(parser, "FROM (" + sql + "\n)")) sql.resize(sql.rfind(';'));
  return sql;
}

}  // namespace sheaf
