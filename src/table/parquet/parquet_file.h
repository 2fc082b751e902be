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
  ParquetFile(const std::string& path, const std::vector<Column>& columns);
  ~ParquetFile();

  // One array for each column, of its arrow_type().
  void write(const Arrays& arrays, std::int64_t rows);
  // The next rows, if there are any, start another.
  void end_row_group();
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sheaf
