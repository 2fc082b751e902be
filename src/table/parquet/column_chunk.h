#pragma once

#include <parquet/schema.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "table/parquet/pages.h"
#include "table/parquet/parquet_output.h"
#include "table/parquet/text_dictionary.h"

namespace arrow {
struct ArrayData;
}

namespace sheaf {

// One column of one row group, while it is being encoded.
class ColumnChunk {
 public:
  ColumnChunk(const parquet::ColumnDescriptor& column, PageCompressor& compressor);

  void add(const arrow::ArrayData& array);
  // Describes the column to `output`, and appends its pages to `bytes`.
  void finish(ParquetOutput& output, std::string& bytes);

 private:
  template <class RowAt>
  void add_values(const arrow::ArrayData& array, std::int64_t count, RowAt row_at);
  void end_page();
  parquet::Encoding::type encode_values(std::string& body);
  bool encode_by_dictionary(std::string& body);
  void encode_decimals(std::string& body);
  template <class Number>
  std::span<const Number> measured_values();
  parquet::EncodedStatistics statistics() const;

  const parquet::ColumnDescriptor& column_;
  PageCompressor& compressor_;

  // The page that is being filled. Its values have no nulls between them, and a text follows its length.
  std::vector<std::uint8_t> has_value_;  // A bit for each row.
  std::string values_;
  std::int64_t page_rows_ = 0;
  std::int64_t page_values_ = 0;

  Pages pages_;
  std::int64_t nulls_ = 0;
  std::string range_;  // The least and the greatest value so far, once there is one.
  TextDictionary dictionary_;
  bool texts_repeat_ = true;
};

}  // namespace sheaf
