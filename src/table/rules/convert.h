#pragma once

#include <memory>

#include "table/column_type.h"

namespace arrow {
class Array;
}

namespace sheaf {

// Widens a part's column to the type it has in a stacked table, or undoes that. Both are exact: int64 and float64,
// date and timestamp, time and duration, int64 and text, empty and anything.
std::shared_ptr<arrow::Array> convert_column(const std::shared_ptr<arrow::Array>& values, ColumnType from,
                                             ColumnType to);

}  // namespace sheaf
