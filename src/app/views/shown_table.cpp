#include "app/views/shown_table.h"

#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include "app/permissions.h"
#include "app/views/recent.h"
#include "base/file.h"
#include "base/text.h"
#include "store/snapshot.h"
#include "store/snapshots.h"
#include "writers/table_writers.h"

namespace sheaf {

ShownTable open_shown_table(const Context& context, const std::string& datasource, std::int64_t version) {
  // Checking a large file, or parsing the footer of a wide one, takes longer than decoding a page. Once a file is open,
  // its footer is in memory, and each part that is decoded has a checksum of its own.
  static Recent<TableFile> open_files(4);
  ShownTable table{permitted_datasource(context, datasource, Capability::view)};
  table.version = History(context.catalog(), table.datasource).version(version);
  table.path = stored_file(context.home(), table.datasource, table.version.snapshot);
  struct stat status{};
  ::stat(table.path.c_str(), &status);  // If the file is missing, opening it says so.
  table.file = open_files.get(table.path + change_tag(status), [&] {
    return std::make_shared<TableFile>(Snapshot(context.home(), table.datasource, table.version.number).path());
  });
  return table;
}

TableSql::TableSql(const Context& context, const ShownTable& table, const Effort& effort)
    : turn_(Turn::for_view(context, effort.stop)), session_(effort) {
  verify_snapshot(table.path, table.version, effort.stop);  // DuckDB looks at no checksum.
  std::vector<std::string> names;
  while (names.size() < table.file->columns().size()) names.push_back(fmt::format("c{}", names.size()));
  select(fmt::format("SET GLOBAL TimeZone = 'UTC';"
                     "CREATE VIEW t AS SELECT *, file_row_number AS n "
                     "FROM read_parquet({}, hive_partitioning = false) AS renamed({})",
                     sql_text(table.path), join(names, ", ")),
         [](const arrow::RecordBatch& /*batch*/) {});
}

void TableSql::select(const std::string& sql, const std::function<void(const arrow::RecordBatch&)>& consume) {
  session_.run(sql, consume);
}

std::int64_t TableSql::select_integer(const std::string& sql) {
  std::int64_t value = 0;
  select(sql, [&](const arrow::RecordBatch& batch) { value = integer_at(batch, 0, 0); });
  return value;
}

void append_exact_value(std::string& json, const arrow::Array& values, ColumnType type, std::int64_t row) {
  const bool quoted = (type.id == TypeId::int64 || type.id == TypeId::decimal) && !values.IsNull(row);
  if (quoted) json += '"';
  append_json_value(json, values, type, row);
  if (quoted) json += '"';
}

std::int64_t integer_at(const arrow::RecordBatch& batch, int column, std::int64_t row) {
  return static_cast<const arrow::Int64Array&>(*batch.column(column)).Value(row);
}

}  // namespace sheaf
