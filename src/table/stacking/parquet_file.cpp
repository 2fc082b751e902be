#include "table/stacking/parquet_file.h"

#include <arrow/array/array_binary.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/writer.h>
#include <parquet/properties.h>

#include <algorithm>
#include <unordered_set>

#include "table/arrow_result.h"
#include "table/table_file.h"

namespace sheaf {
namespace {

using RecordBatches = std::vector<std::shared_ptr<arrow::RecordBatch>>;

// Encodings are chosen from the first rows, which are held back until there are this many, or this many bytes.
constexpr std::int64_t kSampleRows = 8 << 10;
constexpr std::int64_t kSampleBytes = 4 << 20;
// A dictionary on a column that does not repeat doubles the time to write it.
bool texts_repeat(const RecordBatches& sample, int column) {
  std::unordered_set<std::string_view> distinct;
  std::int64_t values = 0;
  for (const auto& batch : sample) {
    const auto& texts = static_cast<const arrow::StringArray&>(*batch->column(column));
    for (std::int64_t row = 0; row < texts.length() && values < kSampleRows; ++row) {
      if (texts.IsNull(row)) continue;
      distinct.insert(texts.GetView(row));
      ++values;
    }
  }
  return 4 * std::ssize(distinct) < 3 * values;
}

std::shared_ptr<parquet::WriterProperties> writer_properties(const std::vector<Column>& columns,
                                                             const RecordBatches& sample) {
  parquet::WriterProperties::Builder builder;
  builder.compression(arrow::Compression::ZSTD)->compression_level(1)->disable_dictionary();
  builder.enable_page_checksum()->disable_write_page_index()->set_size_statistics_level(
      parquet::SizeStatisticsLevel::None);
  builder.write_batch_size(8 << 10)->data_pagesize(256 << 10)->max_rows_per_page(1 << 20);
  for (int index = 0; index < std::ssize(columns); ++index) {
    const std::string& name = columns[index].name;
    switch (columns[index].type.id) {
      case TypeId::text:
        // Finding the least and greatest text is a tenth of the writing, and rarely lets a reader skip a row group.
        builder.disable_statistics(name);
        if (texts_repeat(sample, index)) builder.enable_dictionary(name);
        break;
      case TypeId::int64:
      case TypeId::date:
      case TypeId::timestamp:
      case TypeId::utc_timestamp:
      case TypeId::time: builder.encoding(name, parquet::Encoding::DELTA_BINARY_PACKED); break;
      default: break;
    }
  }
  return builder.build();
}

}  // namespace

std::int64_t bytes_of(const Arrays& arrays) {
  // What an array costs beside its values counts too, or tiny batches could pile up without end.
  constexpr std::int64_t kArrayBytes = 256;
  std::int64_t bytes = 0;
  for (const auto& array : arrays) bytes += kArrayBytes + arrow::util::ReferencedBufferSize(*array).ValueOr(0);
  return bytes;
}

struct ParquetFile::State {
  void open() {
    file = require(arrow::io::FileOutputStream::Open(path), action);
    const auto threads = parquet::ArrowWriterProperties::Builder().set_use_threads(in_parallel)->build();
    writer = require(parquet::arrow::FileWriter::Open(*schema, arrow::default_memory_pool(), file,
                                                      writer_properties(columns, held), threads),
                     action);
  }

  void write_held() {
    if (!writer) open();
    if (in_parallel && held.size() > 1) held = {require(arrow::ConcatenateRecordBatches(held), action)};
    for (const auto& batch : std::exchange(held, {})) require(writer->WriteRecordBatch(*batch), action);
    held_rows = 0;
    group_bytes += std::exchange(held_bytes, 0);
  }

  std::string path;
  std::string action;
  std::vector<Column> columns;
  bool in_parallel = false;
  std::shared_ptr<arrow::Schema> schema;
  RecordBatches held;
  std::int64_t held_rows = 0;
  std::int64_t held_bytes = 0;
  std::int64_t group_bytes = 0;
  bool is_group_ended = false;
  std::shared_ptr<arrow::io::FileOutputStream> file;
  std::unique_ptr<parquet::arrow::FileWriter> writer;
};

ParquetFile::ParquetFile(std::string path, std::vector<Column> columns, bool in_parallel)
    : state_(std::make_unique<State>()) {
  arrow::FieldVector fields;
  for (const Column& column : columns) fields.push_back(arrow::field(column.name, arrow_type(column.type)));
  state_->schema = arrow::schema(std::move(fields));
  state_->action = "write " + path;
  state_->path = std::move(path);
  state_->columns = std::move(columns);
  state_->in_parallel = in_parallel;
}

// Closing the file first keeps an abandoned writer from encoding the rows that it still holds.
ParquetFile::~ParquetFile() {
  if (state_->file) std::ignore = state_->file->Close();
}

void ParquetFile::write(Arrays arrays, std::int64_t rows) {
  State& state = *state_;
  if (std::exchange(state.is_group_ended, false) ||
      (state.writer && state.group_bytes > row_group_bytes(arrays.size()))) {
    require(state.writer->NewBufferedRowGroup(), state.action);
    state.group_bytes = 0;
  }
  state.held_bytes += bytes_of(arrays);
  state.held.push_back(arrow::RecordBatch::Make(state.schema, rows, std::move(arrays)));
  state.held_rows += rows;
  // Threads meet again after each batch, so they are given large ones.
  const bool gathers = state.in_parallel || (!state.writer && state.held_rows < kSampleRows);
  if (!gathers || state.held_bytes >= kSampleBytes) state.write_held();
}

void ParquetFile::end_row_group() {
  if (!state_->held.empty()) state_->write_held();
  state_->is_group_ended = state_->group_bytes > 0;
}

void ParquetFile::close() {
  state_->write_held();
  require(state_->writer->Close(), state_->action);
  require(state_->file->Close(), state_->action);
}

}  // namespace sheaf
