#pragma once

#include "table/rules/array_writer.h"
#include "table/rules/column_plan.h"

namespace sheaf {

// Writes a value that is not of the declared type by itself, but is exactly one of its values: 10.00 or 007 as an
// int64, 1 as a boolean, a midnight as a date, any number as a decimal. False if it would have to be changed,
// which only `round` allows, and only for a decimal.
bool put_declared(ArrayWriter& writer, std::int64_t row, const ColumnPlan& plan, const Value& value, const Cell& cell,
                  const SheetSettings& settings);

}  // namespace sheaf
