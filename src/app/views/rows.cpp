// Plain pages come straight from the snapshot. Sorted and filtered ones come from windows of a few thousand rows, which
// are kept. To make one, only the row numbers are sorted and then those rows picked: a sorted copy of the whole table
// would be slow to begin and would need the disk.
#include "app/views/rows.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>

#include "app/audit.h"
#include "app/json_object.h"
#include "app/permissions.h"
#include "app/table_text.h"
#include "app/views/recent.h"
#include "app/views/row_order.h"
#include "app/views/shown_table.h"
#include "base/error.h"
#include "base/text.h"
#include "contract/trace.h"
#include "store/snapshot.h"
#include "table/parquet/parquet_file.h"

namespace sheaf {
namespace {

constexpr std::int64_t kWindowCells = 100'000;
constexpr std::size_t kMostPageBytes = 64 << 20;

struct Rows {
  std::int64_t total = 0;
  std::vector<std::string> texts;  // Each is a JSON array.
  std::size_t bytes = 0;

  void add(std::string text) {
    bytes += text.size();
    if (bytes > kMostPageBytes) {
      fail_usage("page_too_large", "these rows hold more than 64 MiB.",
                 "Ask for fewer rows and leave them unsorted, or download the table as a file.");
    }
    texts.push_back(std::move(text));
  }

  void add(const std::vector<Column>& columns, const arrow::RecordBatch& batch) {
    const arrow::ArrayVector& arrays = batch.columns();
    for (std::int64_t row = 0; row < batch.num_rows(); ++row) {
      std::string text = "[";
      for (std::size_t i = 0; i < columns.size(); ++i) {
        if (i > 0) text += ',';
        append_exact_value(text, *arrays[i], columns[i].type, row);
      }
      add(text + ']');
    }
  }
};

std::string page_text(const std::vector<Column>& columns, const Rows& rows, std::int64_t offset, Json head) {
  head["columns"] = columns_json(columns);
  head["offset"] = offset;
  head["total"] = rows.total;
  return json_line_with(head, "rows", fmt::format("[{}]", join(rows.texts, ",")));
}

Rows select_window(const Context& context, const ShownTable& table, const RowOrder& order, std::int64_t first,
                   std::int64_t size, const Effort& effort) {
  TableSql sql(context, table, effort);
  order.check_values(sql);
  Rows window{sql.select_integer("SELECT count(*) FROM t WHERE " + order.condition())};
  if (first >= window.total) return window;
  sql.select(fmt::format("SELECT * FROM t WHERE n IN (SELECT n FROM t WHERE {0} ORDER BY {1} LIMIT {2} OFFSET {3}) "
                         "ORDER BY {1}",
                         order.condition(), order.keys(), size, first),
             [&](const arrow::RecordBatch& batch) { window.add(table.file->columns(), batch); });
  return window;
}

Rows ordered_rows(const Context& context, const ShownTable& table, const RowOrder& order, const RowsRequest& request,
                  const Effort& effort) {
  static Recent<Rows> windows(16);
  const std::int64_t size = std::clamp<std::int64_t>(kWindowCells / std::ssize(table.file->columns()), 100, 5'000);
  const std::int64_t start = std::min(request.offset, table.file->rows());
  const std::int64_t end = start + request.limit;
  Rows rows;
  std::int64_t first = start - start % size;
  do {
    const auto window =
        windows.get(fmt::format("{} {} {} {}", table.path, first, order.keys(), order.condition()),
                    [&] { return std::make_shared<Rows>(select_window(context, table, order, first, size, effort)); });
    rows.total = window->total;
    for (std::int64_t row = std::max(start, first); row < std::min(end, first + std::ssize(window->texts)); ++row) {
      rows.add(window->texts[row - first]);
    }
    first += size;
  } while (first < std::min(end, rows.total));
  return rows;
}

// They go to a file first, so that a slow download holds no turn of SQL.
void save_ordered_rows(const Context& context, const ShownTable& table, const RowOrder& order, const std::string& path,
                       const Effort& effort) {
  TableSql sql(context, table, effort);
  order.check_values(sql);
  ParquetFile file(path, table.file->columns());
  sql.select(fmt::format("SELECT * FROM t WHERE {} ORDER BY {}", order.condition(), order.keys()),
             [&](const arrow::RecordBatch& batch) {
               Arrays arrays = batch.columns();
               arrays.resize(table.file->columns().size());  // The row's number comes after them.
               file.write(arrays, batch.num_rows());
             });
  file.close();
}

}  // namespace

std::string rows_json(const TableFile& table, std::int64_t offset, std::int64_t limit, Json more) {
  Rows rows{table.rows()};
  table.read(offset, limit, [&](const auto& batch) { rows.add(table.columns(), *batch); });
  return page_text(table.columns(), rows, offset, std::move(more));
}

std::string datasource_rows(const Context& context, const RowsRequest& request, const Effort& effort) {
  const ShownTable table = open_shown_table(context, request.datasource, request.version);
  const RowOrder order(table.file->columns(), request);
  audit_read(context, table.datasource.name, fmt::format("version {}", table.version.number), request.offset == 0);
  const Json head = {{"version", table.version.number}};
  if (order.is_plain()) return rows_json(*table.file, request.offset, request.limit, head);
  return page_text(table.file->columns(), ordered_rows(context, table, order, request, effort), request.offset, head);
}

Json origin_of_value(const Context& context, const RowsRequest& request, const std::string& column,
                     const Effort& effort) {
  const ShownTable table = open_shown_table(context, request.datasource, request.version);
  const std::vector<Column>& columns = table.file->columns();
  const RowOrder order(columns, request);
  const std::size_t index = order.column_named(column);
  std::int64_t row = request.offset;
  if (!order.is_plain()) {
    TableSql sql(context, table, effort);
    order.check_values(sql);
    row =
        sql.select_integer(fmt::format("SELECT coalesce((SELECT n FROM t WHERE {} ORDER BY {} LIMIT 1 OFFSET {}), {})",
                                       order.condition(), order.keys(), row, table.file->rows()));
  }
  if (row >= table.file->rows()) fail_usage("bad_filter", "the table has no such row.", "Give a smaller offset.");
  const contract::Field field{columns[index], static_cast<int>(index)};
  const contract::Example found = contract::example_at(
      *table.file, Snapshot(context.home(), table.datasource, table.version.number).manifest(), {field}, row);
  return {{"file", found.place.file},
          {"sheet", found.place.sheet},
          {"cell", found.place.cell},
          {"row", found.row},
          {"old", found.is_old}};
}

void export_rows(const Context& context, const RowsRequest& request, const OutputOptions& options, const ByteSink& sink,
                 const Effort& effort) {
  const ShownTable table = open_shown_table(context, request.datasource, request.version);
  const RowOrder order(table.file->columns(), request);
  const ScratchFolder folder;
  const std::string path = folder.path() + "/rows.parquet";
  save_ordered_rows(context, table, order, path, effort);
  const Turn turn = Turn::for_download(context, table.file->columns().size(), options.format, effort.stop);
  audit(context, "datasource.export", table.datasource.name,
        fmt::format("version {}{}", table.version.number, request.filters.empty() ? "" : ", filtered"));
  write_table(path, options, sink, effort);
}

}  // namespace sheaf
