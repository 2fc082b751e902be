// The result of a user's SELECT as a table of Sheaf's, written in flat memory.
#pragma once

#include <optional>

#include "sql/sandbox.h"
#include "table/stack.h"

namespace sheaf {

struct Selection {
  std::string sql;
  std::vector<SqlInput> inputs;
  std::optional<std::int64_t> most_rows;
};

// Gives the result to the sink as one part, each column in the nearest of Sheaf's types. True if it had more than
// `most_rows`.
bool select_into(const Selection& selection, PartSink& sink, const Effort& effort);

struct ResultTable : Stacked {
  bool truncated = false;
};

// The same into a Parquet file, which is named after `scratch_prefix`.
ResultTable select_into_table(const Selection& selection, const std::string& scratch_prefix, const Effort& effort);

}  // namespace sheaf
