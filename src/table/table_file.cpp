#include "table/table_file.h"

#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/util/byte_size.h>
#include <fmt/format.h>
#include <parquet/arrow/reader.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>

#include "base/error.h"
#include "base/text.h"
#include "table/arrow_result.h"

namespace sheaf {

// A reader decodes a row group whole. Each costs the footer half a kilobyte a column, so wide tables get larger ones.
std::int64_t row_group_bytes(std::size_t columns) {
  return std::max<std::int64_t>(16 << 20, static_cast<std::int64_t>(columns) * (12 << 10));
}

struct TableFile::State {
  using Decoded = std::map<int, std::shared_ptr<arrow::ChunkedArray>>;  // By column.

  std::shared_ptr<arrow::Table> row_group(int index, const std::vector<int>& wanted) {
    const std::scoped_lock lock(mutex);
    if (!kept.contains(index)) make_room(index);
    Decoded& decoded = kept[index];
    arrow::FieldVector fields;
    arrow::ChunkedArrayVector arrays;
    for (const int column : wanted) {
      std::shared_ptr<arrow::ChunkedArray>& values = decoded[column];
      if (!values) require(reader->RowGroup(index)->Column(column)->Read(&values), action);
      fields.push_back(schema->field(column));
      arrays.push_back(values);
    }
    return arrow::Table::Make(arrow::schema(std::move(fields)), std::move(arrays),
                              group_ends[index] - (index > 0 ? group_ends[index - 1] : 0));
  }

  // The group before stays for threads that read on both sides of a boundary, unless the groups are large.
  void make_room(int index) {
    const bool are_large = row_group_bytes(columns.size()) > row_group_bytes(1);
    std::erase_if(kept, [&](const auto& group) { return are_large || std::abs(group.first - index) > 1; });
  }

  std::string action;
  std::unique_ptr<parquet::arrow::FileReader> reader;
  std::vector<Column> columns;
  std::shared_ptr<arrow::Schema> schema;
  std::vector<std::int64_t> group_ends;
  std::mutex mutex;
  std::map<int, Decoded> kept;  // By row group.
};

TableFile::TableFile(const std::string& path)
    : TableFile(require(arrow::io::ReadableFile::Open(path), "open " + path), path) {}

TableFile::TableFile(std::shared_ptr<arrow::io::RandomAccessFile> file, const std::string& name)
    : state_(std::make_unique<State>()) {
  state_->action = "read " + name;
  parquet::ReaderProperties checks;
  checks.set_page_checksum_verification(true);
  parquet::ArrowReaderProperties properties;
  properties.set_pre_buffer(false);  // It would keep every row group that has been read.
  parquet::arrow::FileReaderBuilder builder;
  require(builder.Open(std::move(file), checks), state_->action);
  state_->reader = require(builder.properties(properties)->Build(), state_->action);

  require(state_->reader->GetSchema(&state_->schema), state_->action);
  for (const auto& field : state_->schema->fields()) {
    const auto type = type_of(*field->type());
    if (!type) {
      fail_arrow(arrow::Status::Invalid("column ", in_quotes(field->name()), " has a type that Sheaf does not write"),
                 state_->action);
    }

    state_->columns.push_back({field->name(), *type});
  }
  const auto metadata = footer();
  for (int group = 0; group < metadata->num_row_groups(); ++group) {
    state_->group_ends.push_back(rows() + metadata->RowGroup(group)->num_rows());
  }
}

TableFile::~TableFile() = default;

const std::vector<Column>& TableFile::columns() const { return state_->columns; }

std::int64_t TableFile::rows() const { return state_->group_ends.empty() ? 0 : state_->group_ends.back(); }

std::vector<std::int64_t> TableFile::group_sizes() const {
  std::vector<std::int64_t> sizes(state_->group_ends.size());
  std::adjacent_difference(state_->group_ends.begin(), state_->group_ends.end(), sizes.begin());
  return sizes;
}

void TableFile::forget_rows() const {
  const std::scoped_lock lock(state_->mutex);
  state_->kept.clear();
}

std::shared_ptr<parquet::FileMetaData> TableFile::footer() const {
  return state_->reader->parquet_reader()->metadata();
}

void TableFile::read(std::int64_t first, std::int64_t count, const Consume& consume) const {
  std::vector<int> all(state_->columns.size());
  std::ranges::iota(all, 0);
  read(first, count, all, consume);
}

void TableFile::read(std::int64_t first, std::int64_t count, const std::vector<int>& columns,
                     const Consume& consume) const {
  // Whatever is made from a batch, such as its text, is several times its size.
  constexpr std::int64_t kBatchBytes = 512 << 10;
  const std::vector<std::int64_t>& ends = state_->group_ends;
  const std::int64_t end = first + std::min(count, rows() - first);
  for (std::int64_t row = first; row < end;) {
    const auto group = std::ranges::upper_bound(ends, row);
    const auto table = state_->row_group(static_cast<int>(group - ends.begin()), columns);
    const std::int64_t taken = std::min(end, *group) - row;
    arrow::TableBatchReader batches(table->Slice(row - (*group - table->num_rows()), taken));
    // In a wide table, a few rows at a time would cost more in slicing the columns than in reading them.
    const std::int64_t bytes = std::max<std::int64_t>(kBatchBytes, 1024 * std::ssize(columns));
    batches.set_chunksize(1 + bytes * table->num_rows() / (1 + arrow::util::TotalBufferSize(*table)));
    while (const auto batch = require(batches.Next(), state_->action)) consume(batch);
    row += taken;
  }
}

}  // namespace sheaf
