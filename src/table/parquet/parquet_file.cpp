#include "table/parquet/parquet_file.h"

#include <arrow/array/array_binary.h>
#include <arrow/type.h>
#include <parquet/arrow/schema.h>

#include <deque>
#include <stdexcept>

#include "table/arrow_result.h"
#include "table/parquet/column_chunk.h"
#include "table/table_file.h"

namespace sheaf {
namespace {

std::shared_ptr<parquet::SchemaDescriptor> parquet_schema(const arrow::Schema& schema) {
  std::shared_ptr<parquet::SchemaDescriptor> result;
  require(parquet::arrow::ToParquetSchema(&schema, *parquet::default_writer_properties(), &result),
          "describe the columns");
  return result;
}

arrow::FieldVector fields_of(const std::vector<Column>& columns) {
  arrow::FieldVector fields;
  for (const Column& column : columns) fields.push_back(arrow::field(column.name, arrow_type(column.type)));
  return fields;
}

std::int64_t value_bytes(const arrow::Array& array) {
  const std::int64_t rows = array.length();
  const std::int64_t validity = array.null_bitmap_data() != nullptr ? rows / 8 : 0;
  if (array.type_id() != arrow::Type::STRING) return validity + (rows * array.type()->bit_width() + 7) / 8;
  return validity + 4 * rows + static_cast<const arrow::StringArray&>(array).total_values_length();
}

}  // namespace

std::int64_t bytes_of(const Arrays& arrays) {
  // What an array costs beside its values counts too, or tiny batches could pile up without end.
  constexpr std::int64_t kArrayBytes = 256;
  std::int64_t bytes = 0;
  for (const auto& array : arrays) bytes += kArrayBytes + value_bytes(*array);
  return bytes;
}

struct ParquetFile::State {
  State(const std::string& path, const std::vector<Column>& columns)
      : schema(fields_of(columns)), stored(parquet_schema(schema)), output(path, stored.get()) {}

  arrow::Schema schema;
  std::shared_ptr<parquet::SchemaDescriptor> stored;
  ParquetOutput output;
  PageCompressor compressor;
  std::deque<ColumnChunk> chunks;  // Of the row group that is being filled.
  std::int64_t group_rows = 0;
  std::int64_t group_bytes = 0;
};

ParquetFile::ParquetFile(const std::string& path, const std::vector<Column>& columns)
    : state_(std::make_unique<State>(path, columns)) {}

ParquetFile::~ParquetFile() = default;

void ParquetFile::write(const Arrays& arrays, std::int64_t rows) {
  State& state = *state_;
  if (rows == 0) return;
  if (state.group_bytes > row_group_bytes(arrays.size())) end_row_group();
  for (int index = 0; index < state.schema.num_fields(); ++index) {
    const arrow::Array& array = *arrays.at(index);
    if (array.length() != rows || !array.type()->Equals(*state.schema.field(index)->type()))
      throw std::logic_error("an array does not fit its column");
    if (state.group_rows == 0) state.chunks.emplace_back(*state.stored->Column(index), state.compressor);
    state.chunks[index].add(*array.data());
    state.group_bytes += value_bytes(array);
  }
  state.group_rows += rows;
}

void ParquetFile::end_row_group() {
  constexpr std::size_t kWriteBytes = 256 << 10;
  State& state = *state_;
  if (state.group_rows == 0) return;
  state.output.start_row_group(state.group_rows);
  std::string bytes;
  for (; !state.chunks.empty(); state.chunks.pop_front()) {
    state.chunks.front().finish(state.output, bytes);
    if (bytes.size() < kWriteBytes && state.chunks.size() > 1) continue;
    state.output.write(bytes);
    bytes.clear();
  }
  state.group_rows = state.group_bytes = 0;
}

void ParquetFile::close() {
  end_row_group();
  state_->output.close();
}

}  // namespace sheaf
