#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "table/column_type.h"

namespace arrow {
class Array;
}

namespace sheaf {

using Arrays = std::vector<std::shared_ptr<arrow::Array>>;

std::int64_t bytes_of(const Arrays& arrays);

// Writes a Parquet file in flat memory. Row groups are cut by bytes, wherever the batches end.
class ParquetFile {
 public:
  // `in_parallel` encodes the columns side by side, on Arrow's threads.
  ParquetFile(std::string path, std::vector<Column> columns, bool in_parallel = false);
  ~ParquetFile();

  // One array for each column, of its arrow_type().
  void write(Arrays arrays, std::int64_t rows);
  // The next rows, if there are any, start another.
  void end_row_group();
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sheaf
