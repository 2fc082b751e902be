#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "table/parquet/parquet_file.h"
#include "table/stack.h"
#include "table/table_file.h"

namespace sheaf {

// A Parquet file that holds whole parts under one schema.
class Segment {
 public:
  // For each of the segment's data columns, which of a part's it is.
  using Sources = std::vector<std::optional<std::size_t>>;

  Segment(const std::string& scratch_prefix, std::vector<Column> data, std::vector<Column> origin);

  // Nothing if the part has a column that the segment lacks, or has with too narrow a type.
  std::optional<Sources> sources_in(const std::vector<PartColumn>& columns) const;
  // The rows that are written pass over these, with a cut between row groups at each.
  void leave_room(std::span<const ReusedGroup> groups) { room_ = groups; }
  void write(const StackedPart& part, const Sources& sources, const Batch& batch);
  void close();

  // Whether its file is what one made for these columns would be.
  bool stores(const std::vector<Column>& data, const std::vector<Column>& origin) const;
  // Once closed: gives back a part as it came.
  void replay(const StackedPart& part, const std::function<void(const Batch&)>& consume);

  std::int64_t rows() const { return rows_; }
  TemporaryFile take_file() { return std::move(file_); }

 private:
  TemporaryFile file_;
  std::vector<Column> data_;
  std::vector<Column> origin_;
  std::map<std::string, std::size_t> by_name_;
  std::unique_ptr<ParquetFile> writer_;
  std::unique_ptr<TableFile> reader_;
  std::int64_t rows_ = 0;
  std::span<const ReusedGroup> room_;  // What is still ahead.
};

}  // namespace sheaf
