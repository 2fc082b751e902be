// The rule `expression`, which is the only one that needs DuckDB.
#pragma once

#include <string>
#include <vector>

#include "contract/scans/scan.h"
#include "sql/sandbox.h"

namespace sheaf::contract {

// Those that its subqueries read. SQL that cannot be parsed, or is not allowed, is an Error.
std::vector<std::string> tables_in_expression(const std::string& sql);

// The columns that it names, in order of first mention.
std::vector<Field> fields_in_expression(const std::string& sql, const std::vector<Column>& columns);

// The rows of the Parquet file for which `sql` is false.
Offenders rows_against(const std::string& sql, const std::string& path, std::vector<SqlInput> others,
                       const Effort& effort);

}  // namespace sheaf::contract
