// A page of a datasource's rows, sorted and filtered.
#pragma once

#include <cstdint>
#include <string>

#include "app/context.h"
#include "base/effort.h"
#include "table/table_file.h"
#include "writers/byte_sink.h"
#include "writers/output_format.h"

namespace sheaf {

struct RowsRequest {
  std::string datasource;
  std::int64_t version = 0;  // 0 for the current one.
  std::int64_t offset = 0;
  std::int64_t limit = 0;
  std::string sort;  // A column. Empty values come last, and equal ones keep the table's order.
  bool descending = false;
  std::string filters;  // Empty, or a JSON list of {column, is, value}, all of which a row must pass.
};

// One line of JSON: version, columns, offset, total, and the rows as lists. Integers and decimals are strings, since a
// browser would round them. Rows of more than 64 MiB are a `page_too_large` usage error.
std::string datasource_rows(const Context& context, const RowsRequest& request, const Effort& effort);

// Writes all the rows that pass the request's filters, in its order. Its offset and limit play no part.
void export_rows(const Context& context, const RowsRequest& request, const OutputOptions& options, const ByteSink& sink,
                 const Effort& effort);

// The file, sheet, cell and row that gave `column` its value in the row at the request's offset. `old` says that the
// file may have changed since.
Json origin_of_value(const Context& context, const RowsRequest& request, const std::string& column,
                     const Effort& effort);

// As datasource_rows() for any table, with the members of `more` in place of the version.
std::string rows_json(const TableFile& table, std::int64_t offset, std::int64_t limit, Json more);

}  // namespace sheaf
