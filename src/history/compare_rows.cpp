// Columns go by their places in the SQL, so that no text of users' is in it but the paths of the two files.
#include "history/compare_rows.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>

#include "sql/sql_session.h"

namespace sheaf {
namespace {

// What to cast both sides to, where a column's type has changed.
std::string common_cast(ColumnType before, ColumnType after) {
  const auto both = [&](std::initializer_list<TypeId> family) {
    return std::ranges::contains(family, before.id) && std::ranges::contains(family, after.id);
  };
  if (before == after) return "";
  if (both({TypeId::int64, TypeId::float64, TypeId::decimal, TypeId::duration})) return "::DOUBLE";
  return both({TypeId::date, TypeId::timestamp}) ? "::TIMESTAMP" : "::VARCHAR";
}

std::string select_side(const Comparison& comparison, bool is_after) {
  const ComparedSnapshot& snapshot = is_after ? comparison.after : comparison.before;
  std::string stored;
  for (std::size_t i = 0; i < snapshot.columns.size(); ++i) stored += fmt::format("s{}, ", i);
  std::string values;
  for (std::size_t i = 0; i < comparison.columns.size(); ++i) {
    const ComparedColumn& column = comparison.columns[i];
    values += fmt::format(
        ", s{}{} AS c{}", is_after ? column.after : column.before,
        common_cast(comparison.before.columns[column.before].type, comparison.after.columns[column.after].type), i);
  }
  std::string spans = "(0::BIGINT, 0::BIGINT, 0::BIGINT)";
  for (const RowSpan& span : snapshot.spans) {
    spans += fmt::format(", ({}, {}, {})", span.first, span.first + span.count, comparison.by_file ? span.file : 0);
  }
  return fmt::format(
      "SELECT {} AS is_after, place - 1 AS place, file{} "
      "FROM read_parquet({}, hive_partitioning = false) WITH ORDINALITY AS stored({}place) "
      "JOIN (VALUES {}) AS spans(span_start, span_end, file) ON place > span_start AND place <= span_end",
      is_after, values, sql_text(snapshot.path), stored, spans);
}

std::string comparison_query(const Comparison& comparison) {
  std::string all = "file";
  std::string keys = "file";
  // Without keys nothing pairs off, and a join on equality finds that out quickest.
  std::string same_key = comparison.has_keys ? "a.turn = b.turn AND a.file = b.file" : "a.turn = -b.turn";
  std::string differs = "''";
  for (std::size_t i = 0; i < comparison.columns.size(); ++i) {
    all += fmt::format(", c{}", i);
    differs += fmt::format(", (a.c{0} IS DISTINCT FROM b.c{0})::TINYINT", i);
    if (!comparison.columns[i].is_key) continue;
    keys += fmt::format(", c{}", i);
    same_key += fmt::format(" AND a.c{0} IS NOT DISTINCT FROM b.c{0}", i);
  }
  return fmt::format(
      R"sql(
WITH all_rows AS ({before} UNION ALL {after}),
numbered AS (
  SELECT *, row_number() OVER (PARTITION BY is_after, {all} ORDER BY place) AS copy,
         count(*) OVER (PARTITION BY is_after, {keys}) AS rows_of_key
  FROM all_rows),
unmatched AS (SELECT * FROM numbered QUALIFY count(*) OVER (PARTITION BY {all}, copy) = 1),
queued AS MATERIALIZED (
  SELECT *, row_number() OVER (PARTITION BY is_after, {keys} ORDER BY place) AS turn FROM unmatched)
SELECT b.place, a.place, concat({differs}), coalesce(a.rows_of_key = 1 AND b.rows_of_key = 1, false)
FROM (FROM queued WHERE NOT is_after) AS b FULL JOIN (FROM queued WHERE is_after) AS a ON {same_key}
ORDER BY a.place, b.place)sql",
      fmt::arg("before", select_side(comparison, false)), fmt::arg("after", select_side(comparison, true)),
      fmt::arg("all", all), fmt::arg("keys", keys), fmt::arg("differs", differs), fmt::arg("same_key", same_key));
}

}  // namespace

void compare_rows(const Comparison& comparison, const Effort& effort,
                  const std::function<void(const RowDifference&)>& consume) {
  if (comparison.before.spans.empty() && comparison.after.spans.empty()) return;
  SqlSession(effort).run(comparison_query(comparison), [&](const arrow::RecordBatch& batch) {
    const arrow::Int64Array before(batch.column_data(0));
    const arrow::Int64Array after(batch.column_data(1));
    const arrow::StringArray differs(batch.column_data(2));
    const arrow::BooleanArray is_only_row(batch.column_data(3));
    for (std::int64_t row = 0; row < batch.num_rows(); ++row) {
      consume({before[row], after[row], differs.GetView(row), is_only_row.Value(row)});
    }
  });
}

}  // namespace sheaf
