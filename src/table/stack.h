// Unites parts by column name into one Parquet file, reading the inputs in parallel and in flat memory.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/calendar.h"
#include "base/effort.h"
#include "base/file.h"
#include "table/parquet/splice.h"
#include "table/part.h"
#include "table/read_settings.h"

namespace sheaf {

// The value of a _param_ column.
struct Parameter {
  std::string variable;
  TypeId type = TypeId::text;  // text, date or utc_timestamp
  std::string text;
  Micros instant = 0;  // For a date, its midnight.

  bool operator==(const Parameter&) const = default;
};

// What the origin columns say of a file. A _param_ column without a parameter here is null.
struct Origin {
  std::string path;
  std::string id;
  Micros modified_at = 0;
  std::vector<Parameter> parameters;

  bool operator==(const Origin&) const = default;
};

// Where the producer of one input puts its parts.
class StackInput : public PartSink {
 public:
  // For the parts that follow.
  virtual void set_origin(Origin origin) = 0;
  // Voids all that this input has given so far. It may then give other parts.
  virtual void discard() = 0;
};

// Row groups that are taken as they are. The inputs leave those rows out of their batches, and not out of their parts.
struct Reuse {
  std::vector<ReusedGroup> groups;  // By rising row.
  // The columns of their files, which must be those that the parts give.
  std::vector<Column> data;
  std::vector<Column> origin;
};

struct StackJob {
  const ReadSettings& settings;
  std::size_t inputs = 0;
  // Called once for each input, in rising order of start, on several threads. After a bad_file Error the other inputs
  // are still read, so that one run reports them all; any other Error ends the job at once.
  std::function<void(std::size_t index, StackInput& input, const Effort& effort)> produce;
  // Optional. Called on the stacking thread when the first `done` inputs are written.
  std::function<void(std::size_t done)> progress;
  // Files in the making, and the result, are named after this: "/home/snapshots/7/run-12".
  std::string scratch_prefix;
  // Other files may join these later. Having no rows, or no column that a setting names, is then not thrown, and
  // stays among the findings.
  bool may_be_partial = false;
  // Copies among the inputs are left out here. Otherwise the caller has seen to that, and every part stays.
  bool finds_copies = false;
  Reuse reuse;
  std::vector<Spelling> earlier_spellings;  // Those of the table's last version.
};

struct StackedPart {
  std::size_t input = 0;
  Origin origin;
  Part part;
  std::int64_t first_row = 0;  // Its rows follow each other from here in the file.

  std::string path() const { return part.path_in(origin.path); }
};

struct Stacked {
  TemporaryFile file;           // Not yet synced.
  std::vector<Column> columns;  // The files' columns in order of first sight, then the origin columns.
  std::int64_t rows = 0;
  std::vector<StackedPart> parts;
  std::string digest;  // Equal for tables that are equal, origin columns included.
  Findings findings;   // Of the parts and of the stacking, less the accepted ones.
};

// Throws an Error with the findings of all inputs if any is bad, if their types clash, or if there are no rows and
// allow_empty is not set.
Stacked stack(const StackJob& job, const Effort& effort);

}  // namespace sheaf
