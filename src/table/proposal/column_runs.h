// Which columns of a table could become rows, by what their names and their values have in common.
#pragma once

#include <string>
#include <vector>

#include "table/proposal/framed_table.h"

namespace sheaf::proposal {

struct ColumnRun {
  std::vector<std::size_t> columns;  // Rising.
  double likelihood = 0;
  std::vector<std::string> names;
  std::string split;
  std::vector<std::string> totals;  // Labels of those columns that should be totals of the others.
  std::vector<std::string> skipped;
};

std::vector<ColumnRun> find_column_runs(const FramedTable& table);

}  // namespace sheaf::proposal
