// One SELECT over the current snapshots of the datasources that the user may view.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/context.h"
#include "base/effort.h"
#include "base/finding.h"
#include "base/scratch_folder.h"
#include "table/column_type.h"

namespace sheaf {

struct QueryRequest {
  std::string sql;
  std::optional<std::int64_t> most_rows;
  std::string output;  // The local file that the rows will replace, if any.
  // As a flow's `inputs`: the datasource that a table name stands for, where that is not its own name.
  Json inputs = Json::object();
  bool is_export = false;  // The rows leave as a file, which the audit log tells apart.
};

struct QueryResult {
  std::unique_ptr<ScratchFolder> folder;  // The file lasts as long as this.
  std::string path;                       // Parquet, for write_table() or TableFile.
  std::vector<Column> columns;
  std::int64_t rows = 0;
  bool truncated = false;  // There were more than `most_rows`.
  Findings findings;
};

// The rows pass through a temporary file, so memory stays flat, and a query that fails late has given none. Its Errors
// are `sql_refused`, `sql_error`, `limit_exceeded`, `unknown_datasource`, `ambiguous_name` and `no_version`.
QueryResult run_query(const Context& context, const QueryRequest& request, const Effort& effort);

}  // namespace sheaf
