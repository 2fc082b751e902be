#include "app/views/profile.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "app/audit.h"
#include "app/permissions.h"
#include "app/table_text.h"
#include "app/views/recent.h"
#include "app/views/shown_table.h"
#include "refresh/source_cells.h"

namespace sheaf {
namespace {

constexpr int kBars = 12;

Json shown_value(const arrow::Array& values, ColumnType type, std::int64_t row) {
  std::string text;
  append_exact_value(text, values, type, row);
  const Json value = Json::parse(text);
  return value.is_string() ? Json(shown_text(value)) : value;
}

// The column as a number that rises with it. It is halved so that no difference of two floats overflows.
std::string position_of(const std::string& name, TypeId type) {
  const bool is_number = type == TypeId::int64 || type == TypeId::float64 || type == TypeId::decimal;
  return is_number ? fmt::format("({}::DOUBLE / 2)", name) : fmt::format("epoch({})", name);
}

Json bar_at(const arrow::RecordBatch& batch, ColumnType type, std::int64_t row) {
  return {{"from", shown_value(*batch.column(0), type, row)},
          {"to", shown_value(*batch.column(1), type, row)},
          {"count", integer_at(batch, 2, row)}};
}

Json value_bars(TableSql& sql, const std::string& name, ColumnType type) {
  Json bars = Json::array();
  const std::string order = type.id == TypeId::text ? "3 DESC, 1" : "1";
  sql.select(fmt::format("SELECT {0}, {0}, count(*) FROM t WHERE {0} IS NOT NULL GROUP BY 1 ORDER BY {1} LIMIT {2}",
                         name, order, kBars),
             [&](const arrow::RecordBatch& batch) {
               for (std::int64_t row = 0; row < batch.num_rows(); ++row) bars.push_back(bar_at(batch, type, row));
             });
  return bars;
}

// Each bar runs from the least to the greatest value in it, which are exact where its edges would not be.
Json range_bars(TableSql& sql, const std::string& name, ColumnType type) {
  Json bars(kBars, {{"from", nullptr}, {"to", nullptr}, {"count", 0}});
  sql.select(fmt::format("SELECT min({0}), max({0}), count(*), "
                         "least(coalesce(floor(({1} - low) / nullif(span, 0) * {2}), 0), {2} - 1)::BIGINT "
                         "FROM t, (SELECT min({1}) AS low, max({1}) - min({1}) AS span FROM t) "
                         "WHERE {0} IS NOT NULL GROUP BY 4",
                         name, position_of(name, type.id), kBars),
             [&](const arrow::RecordBatch& batch) {
               for (std::int64_t row = 0; row < batch.num_rows(); ++row) {
                 bars.at(integer_at(batch, 3, row)) = bar_at(batch, type, row);
               }
             });
  return bars;
}

Json profile_column(TableSql& sql, std::int64_t index, const Column& column) {
  const std::string name = fmt::format("c{}", index);
  Json profile = column_json(column);
  sql.select(fmt::format("SELECT count(*) - count({0}), count(DISTINCT {0}), min({0}), max({0}) FROM t", name),
             [&](const arrow::RecordBatch& batch) {
               profile["nulls"] = integer_at(batch, 0, 0);
               profile["distinct"] = integer_at(batch, 1, 0);
               profile["min"] = shown_value(*batch.column(2), column.type, 0);
               profile["max"] = shown_value(*batch.column(3), column.type, 0);
             });
  const bool by_value = column.type.id == TypeId::text || profile["distinct"] <= kBars;
  profile["histogram"] = by_value ? "values" : "ranges";
  profile["bars"] = (by_value ? value_bars : range_bars)(sql, name, column.type);
  return profile;
}

}  // namespace

Profiles profile_columns(const Context& context, const ProfileRequest& request, const Effort& effort) {
  static Recent<Json> pages(32);
  const ShownTable table = open_shown_table(context, request.datasource, 0);
  audit_read(context, table.datasource.name, fmt::format("profile of version {}", table.version.number));
  const std::vector<Column>& columns = table.file->columns();
  const auto profiles = pages.get(fmt::format("{} {} {}", table.path, request.offset, request.limit), [&] {
    TableSql sql(context, table, effort);
    auto page = std::make_shared<Json>(Json::array());
    for (std::int64_t i = request.offset; i < std::ssize(columns) && std::ssize(*page) < request.limit; ++i) {
      page->push_back(profile_column(sql, i, columns[i]));
    }
    return page;
  });
  return {table.version.number, table.file->rows(), std::ssize(columns), *profiles};
}

}  // namespace sheaf
