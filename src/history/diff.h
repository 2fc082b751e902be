// What differs between two versions of a datasource.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/effort.h"
#include "history/column_changes.h"
#include "store/home.h"

namespace sheaf {

struct FileChange {
  enum class Kind { added, removed, changed, renamed };

  Kind kind = Kind::added;
  std::string path;
  std::string old_path;  // If that was another.
};

// A row of one version, and where it came from.
struct DiffRow {
  std::string file;
  std::string sheet;
  std::uint32_t row = 0;
  Json values;  // By column name: numbers and booleans as such, the other types as text.
};

struct CellChange {
  Json key;     // By column name.
  Place place;  // In the later version.
  Json old_value;
  Json new_value;
};

struct Diff {
  std::int64_t from = 0;
  std::int64_t to = 0;
  std::vector<FileChange> files;
  std::vector<ColumnChange> columns;
  std::int64_t rows_added = 0;
  std::int64_t rows_removed = 0;
  std::int64_t rows_changed = 0;  // Only keys can tell a changed row from one removed and one added.
  std::int64_t cells_changed = 0;
  // The first few of each.
  std::vector<DiffRow> added;
  std::vector<DiffRow> removed;
  std::vector<CellChange> cells;
  Findings findings;
};

struct DiffRequest {
  std::optional<std::int64_t> from;  // By default the version before `to`,
  std::optional<std::int64_t> to;    // and that is the current one.
  std::int64_t most_shown = 0;
  Effort effort;
};

// Rows are compared by the columns that both versions have, in any order. When and at which row a file was saved is no
// difference, nor is its name if it was renamed.
Diff diff(Home& home, const Datasource& datasource, const DiffRequest& request);

}  // namespace sheaf
