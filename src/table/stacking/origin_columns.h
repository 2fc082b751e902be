// The columns that say where a row came from.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "table/stack.h"

namespace sheaf {

// Those of `names` that no column of the files takes the place of. `parameters` give the _param_ columns their types.
std::vector<Column> origin_schema(const std::vector<std::string>& names, const std::vector<Column>& data,
                                  const std::vector<Parameter>& parameters);

std::shared_ptr<arrow::Array> origin_values(const Column& column, const StackedPart& part, const RowNumbers& rows);

}  // namespace sheaf
