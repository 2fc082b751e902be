#include "sql/sandbox.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "sql/select_check.h"
#include "sql/sql_session.h"

namespace sheaf {

struct SqlSandbox::State {
  explicit State(const Effort& effort) : session(effort) {}

  void set_up(const std::string& sql) {
    session.run(sql, [](const arrow::RecordBatch& /*batch*/) {});
  }

  // DuckDB would look for any other name among its own views, and then among files.
  void check(const std::string& sql) {
    for (const std::string& table : check_select(session, sql)) {
      if (std::ranges::any_of(names, [&](const std::string& name) { return equals_ascii_case(name, table); })) continue;
      fail("sql_refused", fmt::format("the SQL cannot read {}.", in_quotes(table)),
           "SQL reads only the datasources that it is given.");
    }
  }

  void run_limited(const std::string& sql, const std::function<void(const arrow::RecordBatch&)>& consume) {
    if (const auto message = session.attempt(sql, consume)) fail_sql(*message);
  }

  SqlSession session;
  std::vector<std::string> names;
};

SqlSandbox::SqlSandbox(const std::vector<SqlInput>& inputs, const Effort& effort)
    : state_(std::make_unique<State>(effort)) {
  State& state = *state_;
  std::vector<std::string> paths;
  for (const SqlInput& input : inputs) {
    // Without hive_partitioning, a folder named a=b on the way to the file would add a column.
    state.set_up(fmt::format(
        "CREATE VIEW {} AS SELECT *{} FROM read_parquet({}, hive_partitioning = false)", sql_name(input.name),
        input.row_column.empty() ? "" : ", file_row_number AS " + sql_name(input.row_column), sql_text(input.path)));
    state.names.push_back(input.name);
    paths.push_back(sql_text(input.path));
  }
  state.set_up(
      fmt::format("SET GLOBAL TimeZone = 'UTC'; SET allowed_paths = [{}]; SET enable_external_access = false; SET "
                  "lock_configuration = true",
                  join(paths, ", ")));
}

SqlSandbox::~SqlSandbox() = default;

void SqlSandbox::select(const std::string& sql, const std::function<void(const arrow::RecordBatch&)>& consume) {
  state_->check(sql);
  state_->run_limited(sql, consume);
}

void SqlSandbox::select_from(const std::string& sql, const std::string& head,
                             const std::function<void(const arrow::RecordBatch&)>& consume, const std::string& tail) {
  state_->check(sql);
  state_->run_limited(fmt::format("{} FROM query({}) {}", head, sql_text(sql), tail), consume);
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

std::string sql_name(std::string_view name) {
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace sheaf
