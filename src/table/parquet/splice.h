#pragma once

// Makes one Parquet file of the row groups of several, by copying their bytes and writing a new footer.

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

namespace parquet {
class FileMetaData;
}

namespace sheaf {

// A row group of a file that Sheaf wrote, and its place in the table that is being made.
struct ReusedGroup {
  std::string path;
  std::shared_ptr<parquet::FileMetaData> footer;  // Of that file. A wide table's is too large to hold twice.
  int index = 0;
  std::int64_t first_row = 0;
  std::int64_t rows = 0;
};

// Writes `reused`, which is by rising row, into `target`, and between them the row groups of `fresh` in their order.
// All the files have the same columns, and `fresh` has a cut wherever a reused group comes.
void splice_row_groups(const std::string& fresh, const std::vector<ReusedGroup>& reused, const std::string& target,
                       const std::stop_token& stop);

}  // namespace sheaf
