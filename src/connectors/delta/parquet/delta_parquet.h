// The Parquet files of a Delta table: its rows, and the checkpoints of its log.
#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/calendar.h"
#include "base/file.h"
#include "base/json_fwd.h"
#include "table/table_file.h"

namespace sheaf {

// Gives the instant for a time on the wall, which is a value of this column.
using ToInstant = std::function<Micros(Micros wall, const Column& column)>;

// Writes the table under other column names. Delta has no type for a time of day, so that becomes text. Timestamps
// without a zone stay as they are, unless `to_instant` is given.
void write_delta_rows(const TableFile& table, const std::vector<std::string>& names, const ToInstant& to_instant,
                      const File& into, const std::stop_token& stop);

// Each action is spelt as a line of the log is: {"add": {...}}. Fields that Sheaf has no use for are left out.
void write_checkpoint(const std::vector<Json>& actions, const File& into);
void read_checkpoint(const File& file, const std::function<void(const Json& action)>& take);

}  // namespace sheaf
