// Rows that are already in a Parquet file, on their way into the next snapshot.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "store/manifest.h"
#include "table/table_file.h"

namespace sheaf {

// The previous snapshot, or what this run has stacked.
struct StoredTable {
  StoredTable(std::string snapshot_path, const Manifest& manifest);
  explicit StoredTable(Stacked stacked);

  std::string path;
  TableFile file;
  std::optional<TemporaryFile> draft;  // Owns the file, unless it is the previous snapshot.
  std::vector<Column> columns;
  std::unordered_map<std::string, std::size_t> column_by_key;  // By fold_case() of the name.
  std::vector<StackedPart> parts;
  std::string digest;
  Findings findings;
};

// The settings that the table's files prove: see proved_settings().
Json proved_by(const StoredTable& table);

struct PlannedColumn {
  PartColumn column;       // As it is to be.
  std::size_t stored = 0;  // Its place in the table, and its own type when it was put there.
  ColumnType own_type;
};

struct PlannedPart {
  PlannedPart(StoredPart where, std::shared_ptr<StoredTable> holder);

  StoredPart stored;  // As the table holds it, but for `file`, which follows the plan's list.
  std::shared_ptr<StoredTable> table;
  std::vector<PlannedColumn> columns;
  std::vector<bool> kept;  // For each row; empty keeps them all.

  std::int64_t rows() const;
  // Whether rows are left out, or columns differ, so that stored.part no longer describes it.
  bool is_altered() const;
  std::vector<PartColumn> part_columns() const;
  // Up to `count` of its rows from `offset`. None may have been left out yet.
  PlannedPart part_of(std::int64_t offset, std::int64_t count) const;
};

// Gives the kept rows of `columns`, which are some of the part's. `path` is named if a value cannot take a new type.
void read_part(const PlannedPart& planned, const std::vector<PlannedColumn>& columns, const std::string& path,
               const std::function<void(Batch)>& consume);

}  // namespace sheaf
