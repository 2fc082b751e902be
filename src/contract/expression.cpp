#include "contract/expression.h"

#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "base/error.h"
#include "base/text.h"

namespace sheaf::contract {
namespace {

constexpr const char* kCheckedTable = "the checked table";
constexpr const char* kCheckedRow = "the checked row";

// The line feed ends a comment at the end of the user's SQL.
std::string verdict_query(const std::string& sql) {
  return fmt::format("SELECT {}, ({}\n) FROM {}", sql_name(kCheckedRow), sql, sql_name(kCheckedTable));
}

bool is_word_part(char c) {
  return is_digit(c) || c == '_' || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z') || (c & 0x80) != 0;
}

// Its bare words and quoted names, but not its string literals.
std::vector<std::string> names_in(std::string_view sql) {
  std::vector<std::string> names;
  for (std::size_t at = 0; at < sql.size(); ++at) {
    const char first = sql[at];
    std::string name;
    if (first == '"' || first == '\'') {
      for (++at; at < sql.size(); name += sql[at++]) {
        if (sql[at] != first) continue;
        if (at + 1 == sql.size() || sql[at + 1] != first) break;
        ++at;
      }
    } else if (is_word_part(first)) {
      for (name += first; at + 1 < sql.size() && is_word_part(sql[at + 1]);) name += sql[++at];
    }
    if (first != '\'' && !is_digit(first) && !name.empty()) names.push_back(std::move(name));
  }
  return names;
}

void add_false_rows(Offenders& offenders, const arrow::RecordBatch& batch) {
  if (batch.num_columns() != 2 || batch.column(0)->type_id() != arrow::Type::INT64 ||
      batch.column(1)->type_id() != arrow::Type::BOOL) {
    fail("sql_error", "it is not a condition, which is true or false for each row.",
         "Write a comparison, such as price >= 0.");
  }
  const arrow::Int64Array rows(batch.column_data(0));
  const arrow::BooleanArray holds(batch.column_data(1));
  if (holds.false_count() == 0) return;
  for (std::int64_t i = 0; i < batch.num_rows(); ++i) {
    if (holds.IsValid(i) && !holds.Value(i)) offenders.add(rows.Value(i));
  }
}

}  // namespace

std::vector<std::string> tables_in_expression(const std::string& sql) {
  std::vector<std::string> tables = tables_read_by(verdict_query(sql), {});
  std::erase(tables, kCheckedTable);
  return tables;
}

std::vector<Field> fields_in_expression(const std::string& sql, const std::vector<Column>& columns) {
  std::vector<Field> fields;
  for (const std::string& name : names_in(sql)) {
    const auto is_named = [&](const Column& column) { return equals_ascii_case(column.name, name); };
    const auto found = std::ranges::find_if(columns, is_named);
    if (found == columns.end() || std::ranges::any_of(fields, is_named)) continue;
    fields.push_back({*found, static_cast<int>(found - columns.begin())});
  }
  return fields;
}

Offenders rows_against(const std::string& sql, const std::string& path, std::vector<SqlInput> others,
                       const Effort& effort) {
  others.push_back({kCheckedTable, path, kCheckedRow});
  Offenders offenders;
  try {
    SqlSandbox(others, effort).select(verdict_query(sql), std::bind_front(add_false_rows, std::ref(offenders)));
  } catch (const Error& error) {
    // DuckDB would ask for a GROUP BY on our own column.
    if (!error.findings().front().message.contains(in_quotes(kCheckedRow) + " must appear")) throw;
    fail("sql_error", "it sums up the table, and a rule is a condition on each row.",
         "Add OVER () to the aggregate, as in sum(amount) OVER () > 0.");
  }
  return offenders;
}

}  // namespace sheaf::contract
