// Finds the rows in which two snapshots differ. It sorts hashes of them on disk, so its memory does not grow with
// the rows.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/effort.h"
#include "table/column_type.h"
#include "table/table_file.h"

namespace sheaf {

// Rows that follow each other in a snapshot, and came from one file.
struct RowSpan {
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::size_t file = 0;  // The same number in both snapshots for the same file, whatever its names.
};

struct ComparedSnapshot {
  const TableFile& table;
  std::vector<RowSpan> spans;  // The rows to look at.
};

struct ComparedColumn {
  std::size_t before = 0;  // Its place in each snapshot.
  std::size_t after = 0;
  bool is_key = false;
};

struct Comparison {
  ComparedSnapshot before;
  ComparedSnapshot after;
  std::vector<ComparedColumn> columns;
  bool by_file = false;   // Rows of different files are different rows.
  bool has_keys = false;  // Pair off the rows that differ, within each key.
};

// One of the two rows is absent where a row was added or removed.
struct RowDifference {
  std::optional<std::int64_t> before;
  std::optional<std::int64_t> after;
  std::string_view differs;  // For a pair, '1' or '0' for each compared column.
  bool is_only_row = false;  // For a pair, whether its key is on one row in each snapshot.
};

// In the order of the later snapshot's rows, then the earlier's. A key can be on many rows: those that are equal
// cancel out, and the rest are paired in their order.
void compare_rows(const Comparison& comparison, const Effort& effort,
                  const std::function<void(const RowDifference&)>& consume);

}  // namespace sheaf
