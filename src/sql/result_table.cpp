#include "sql/result_table.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "sql/sql_limits.h"
#include "table/parquet/parquet_file.h"
#include "table/rules/part_digest.h"

namespace sheaf {
namespace {

// How a column of one of DuckDB's types becomes one of Sheaf's. In the expressions, {0} is the column.
struct Conversion {
  ColumnType type;
  std::string value;
  std::string_view is_unfit;  // True for a value that no table can hold. Empty if there is none.
  bool may_overflow = false;  // It is taken for int64 on trust.
};

Conversion conversion_of(const std::string& type) {
  constexpr std::string_view kNotFinite = "NOT isfinite({0})";
  constexpr std::string_view kOutsideCalendar = "NOT isfinite({0}) OR year({0}) NOT BETWEEN 1 AND 9999";
  constexpr std::string_view kWide[] = {"HUGEINT", "UHUGEINT", "UBIGINT"};
  if (type.ends_with(']')) return {{TypeId::text}, "to_json({0})::VARCHAR"};
  if (type.ends_with("INT") || type.ends_with("INTEGER")) {
    return {{TypeId::int64}, "{0}::BIGINT", {}, std::ranges::contains(kWide, type)};
  }
  if (type.starts_with("DECIMAL(")) return {parse_type(ascii_lower(type)).value(), "{0}"};
  if (type == "DOUBLE") return {{TypeId::float64}, "{0}", kNotFinite};
  // By way of its digits, so that 0.1 stays 0.1.
  if (type == "FLOAT") return {{TypeId::float64}, "{0}::VARCHAR::DOUBLE", kNotFinite};
  if (type == "BOOLEAN") return {{TypeId::boolean}, "{0}"};
  if (type == "DATE") return {{TypeId::date}, "{0}", kOutsideCalendar};
  if (type == "TIMESTAMP WITH TIME ZONE") return {{TypeId::utc_timestamp}, "{0}", kOutsideCalendar};
  if (type.starts_with("TIMESTAMP")) return {{TypeId::timestamp}, "{0}::TIMESTAMP", kOutsideCalendar};
  if (type == "TIME" || type == "TIME_NS") return {{TypeId::time}, "{0}::TIME", "{0}::TIME >= '24:00:00'"};
  if (type == "INTERVAL") return {{TypeId::duration}, "epoch({0}) / 86400"};
  if (type.starts_with("STRUCT") || type.starts_with("MAP")) return {{TypeId::text}, "to_json({0})::VARCHAR"};
  return {{TypeId::text}, "{0}::VARCHAR"};
}

struct ResultColumn {
  std::string name;
  Conversion conversion;

  std::string fill(std::string_view expression) const { return fmt::format(fmt::runtime(expression), sql_name(name)); }
};

std::vector<ResultColumn> result_columns(SqlSandbox& sandbox, const std::string& sql) {
  std::vector<ResultColumn> columns;
  sandbox.select_from(sql, "DESCRIBE", [&](const arrow::RecordBatch& batch) {
    const auto& names = static_cast<const arrow::StringArray&>(*batch.column(0));
    const auto& types = static_cast<const arrow::StringArray&>(*batch.column(1));
    for (std::int64_t row = 0; row < batch.num_rows(); ++row) {
      columns.push_back({names.GetString(row), conversion_of(types.GetString(row))});
    }
  });
  return columns;
}

// The values, then a flag for each column that can have unfit ones.
std::string select_list(const std::vector<ResultColumn>& columns) {
  std::vector<std::string> values;
  std::vector<std::string> flags;
  for (const ResultColumn& column : columns) {
    values.push_back(column.fill(column.conversion.value));
    if (column.conversion.is_unfit.empty()) continue;
    flags.push_back(column.fill(column.conversion.is_unfit));
    values.back() = fmt::format("CASE WHEN NOT ({}) THEN {} END", flags.back(), values.back());
  }
  values.append_range(flags);
  return "SELECT " + join(values, ", ");
}

Findings unfit_findings(const std::vector<ResultColumn>& columns, const std::vector<std::int64_t>& counts) {
  Findings findings;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (counts[i] == 0) continue;
    const bool is_number = columns[i].conversion.type.id == TypeId::float64;
    findings.push_back(make_warning(
        "sql_values_dropped",
        fmt::format("{} is left empty in {}, where the SQL gives {}.", in_quotes(columns[i].name),
                    count_of(counts[i], "row"), is_number ? "no finite number" : "a date or time outside the calendar"),
        is_number ? "Look for a division by zero: x / nullif(y, 0) leaves it empty without a warning."
                  : "Keep dates within the years 1 to 9999, and times before 24:00.",
        {.column = columns[i].name}, counts[i]));
  }
  return findings;
}

// True if rows beyond `most_rows` were left out.
bool write_result(SqlSandbox& sandbox, const Selection& selection, const std::vector<ResultColumn>& columns,
                  PartSink& sink) {
  Part part;
  for (const ResultColumn& column : columns) {
    part.columns.push_back({.name = column.name, .source_name = column.name, .type = column.conversion.type});
  }
  sink.begin({}, part.columns);
  PartDigest digest(part.columns);
  std::int64_t rows = 0;
  bool truncated = false;
  std::vector<std::int64_t> unfit(columns.size());
  std::int64_t bytes = 0;
  const auto add_rows = [&](const arrow::RecordBatch& batch) {
    Batch values{batch.columns()};
    values.columns.resize(columns.size());
    values.rows.add(static_cast<std::uint32_t>(rows + 1), static_cast<std::uint32_t>(batch.num_rows()));
    for (int i = 0, flag = static_cast<int>(columns.size()); i < std::ssize(columns); ++i) {
      if (columns[i].conversion.is_unfit.empty()) continue;
      unfit[i] += static_cast<const arrow::BooleanArray&>(*batch.column(flag++)).true_count();
    }
    rows += batch.num_rows();
    limits().cells.check(rows * std::ssize(columns), "the number of cells in the SQL's result");
    sql_limits().disk_bytes.check(bytes += bytes_of(values.columns), "the size of the SQL's result");
    digest.add(values);
    part.rows.add(values.rows);
    if (batch.num_rows() > 0) sink.write(std::move(values));
  };
  const std::optional<std::int64_t>& most = selection.most_rows;
  const auto add_wanted_rows = [&](const arrow::RecordBatch& batch) {
    truncated = most && batch.num_rows() > *most - rows;
    if (!truncated) return add_rows(batch);
    if (*most > rows) add_rows(*batch.Slice(0, *most - rows));
  };
  sandbox.select_from(selection.sql, select_list(columns), add_wanted_rows,
                      most ? fmt::format("LIMIT {}", std::min<std::int64_t>(*most, 1LL << 60) + 1) : "");
  part.digest = digest.hex();
  part.findings = unfit_findings(columns, unfit);
  sink.end(std::move(part));
  return truncated;
}

// Makes decimals of the integer columns that int64 cannot hold, and tells whether there are any.
bool widen_overflowing(SqlSandbox& sandbox, const std::string& sql, std::vector<ResultColumn>& columns) {
  std::vector<ResultColumn*> suspects;
  std::vector<std::string> tests;
  for (ResultColumn& column : columns) {
    if (!column.conversion.may_overflow) continue;
    suspects.push_back(&column);
    tests.push_back(column.fill("count({0}) > count(TRY_CAST({0} AS BIGINT))"));
  }
  if (suspects.empty()) return false;
  bool widened = false;
  sandbox.select_from(sql, "SELECT " + join(tests, ", "), [&](const arrow::RecordBatch& batch) {
    for (int i = 0; i < batch.num_columns(); ++i) {
      if (!static_cast<const arrow::BooleanArray&>(*batch.column(i)).Value(0)) continue;
      suspects[i]->conversion = {{TypeId::decimal, 38, 0}, "{0}::DECIMAL(38,0)"};
      widened = true;
    }
  });
  return widened;
}

}  // namespace

bool select_into(const Selection& selection, PartSink& sink, const Effort& effort) {
  const std::string& sql = selection.sql;
  SqlSandbox sandbox(selection.inputs, effort);
  std::vector<ResultColumn> columns = result_columns(sandbox, sql);
  limits().columns.check(std::ssize(columns), "the number of columns");
  try {
    return write_result(sandbox, selection, columns, sink);
  } catch (const Error& error) {
    const bool is_overflow = error.findings().front().message.contains("out of range for the destination type INT64");
    if (!is_overflow || !widen_overflowing(sandbox, sql, columns)) throw;
  }
  return write_result(sandbox, selection, columns, sink);
}

ResultTable select_into_table(const Selection& selection, const std::string& scratch_prefix, const Effort& effort) {
  bool truncated = false;
  const auto produce = [&](std::size_t /*index*/, StackInput& input, const Effort& own) {
    truncated = select_into(selection, input, {effort.threads, own.stop});
  };
  return {stack({{.allow_empty = true}, 1, produce, {}, scratch_prefix}, effort), truncated};
}

}  // namespace sheaf
