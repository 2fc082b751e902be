#pragma once

#include <string>
#include <vector>

#include "base/finding.h"
#include "table/column_type.h"

namespace sheaf {

struct ColumnChange {
  std::string name;
  std::string old_type;  // Empty for a column that came.
  std::string new_type;  // Empty for one that went.
};

// As a reader of the Parquet files sees them: by exact name and stored type.
std::vector<ColumnChange> column_changes(const std::vector<Column>& before, const std::vector<Column>& after);

// A warning, or with `refuse` an error. Whole numbers that turn into decimals, or back, are only ever a notice.
Finding describe_change(const ColumnChange& change, bool refuse);
bool is_column_change(const Finding& finding);

}  // namespace sheaf
