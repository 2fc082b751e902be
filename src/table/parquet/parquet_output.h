#pragma once

#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace arrow::io {
class FileOutputStream;
}

namespace sheaf {

// What the footer says of one column in one row group. Pages hold no offsets, so their bytes can stand anywhere.
struct ChunkSummary {
  std::int64_t size = 0;
  std::int64_t uncompressed_size = 0;
  std::int64_t dictionary_size = 0;                            // That page comes first. 0 if there is none.
  std::map<parquet::Encoding::type, std::int32_t> data_pages;  // How many have each encoding.
  std::optional<parquet::EncodedStatistics> statistics;
};

// A Parquet file that is given finished pages, and adds the footer.
class ParquetOutput {
 public:
  // The schema must outlive it.
  ParquetOutput(const std::string& path, const parquet::SchemaDescriptor* schema);

  // A row group is started, then each column is described, and its bytes follow in the same order.
  void start_row_group(std::int64_t rows);
  void describe(const ChunkSummary& chunk);
  void write(std::string_view bytes);
  void close();

  std::int64_t rows() const { return rows_; }

 private:
  std::string action_;
  std::shared_ptr<arrow::io::FileOutputStream> file_;
  std::unique_ptr<parquet::FileMetaDataBuilder> footer_;
  parquet::RowGroupMetaDataBuilder* group_ = nullptr;
  std::int64_t group_bytes_ = 0;
  std::int64_t described_ = 0;  // Where the next column starts in the file.
  std::int64_t rows_ = 0;
};

}  // namespace sheaf
