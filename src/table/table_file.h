#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "table/column_type.h"

namespace arrow {
class RecordBatch;
namespace io {
class RandomAccessFile;
}
}  // namespace arrow

namespace parquet {
class FileMetaData;
}

namespace sheaf {

// About how large a row group of so many columns is, once decoded.
std::int64_t row_group_bytes(std::size_t columns);

// A Parquet file that Sheaf wrote, open for reading. It stays readable if the file is replaced or removed meanwhile.
// Threads can share one, and then share the decoding of the row groups that they are all near.
class TableFile {
 public:
  explicit TableFile(const std::string& path);
  TableFile(std::shared_ptr<arrow::io::RandomAccessFile> file, const std::string& name);
  ~TableFile();

  // By their stored types: an empty column is text here, and a duration float64.
  const std::vector<Column>& columns() const;
  std::int64_t rows() const;

  // The rows of each row group.
  std::vector<std::int64_t> group_sizes() const;
  std::shared_ptr<parquet::FileMetaData> footer() const;
  // Frees the row groups that are kept for the next read.
  void forget_rows() const;

  using Consume = std::function<void(const std::shared_ptr<arrow::RecordBatch>&)>;
  // Gives `count` rows from `first`, or as many as there are, in batches.
  void read(std::int64_t first, std::int64_t count, const Consume& consume) const;
  // The same with only these columns, in this order. The others are not decoded.
  void read(std::int64_t first, std::int64_t count, const std::vector<int>& columns, const Consume& consume) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sheaf
