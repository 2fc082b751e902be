#include "table/table_file.h"

#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/util/byte_size.h>
#include <fmt/format.h>
#include <parquet/arrow/reader.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "base/error.h"
#include "base/text.h"
#include "table/arrow_result.h"

namespace sheaf {

struct TableFile::State {
  // Enough for threads that read neighbouring rows on both sides of a boundary.
  static constexpr std::size_t kGroupsKept = 2;

  std::shared_ptr<arrow::Table> row_group(int index) {
    const std::scoped_lock lock(mutex);
    for (const auto& [kept_index, table] : kept) {
      if (kept_index == index) return table;
    }
    if (kept.size() == kGroupsKept) kept.pop_front();
    return kept.emplace_back(index, require(reader->ReadRowGroup(index, decoded), action)).second;
  }

  std::string action;
  std::unique_ptr<parquet::arrow::FileReader> reader;
  std::vector<Column> columns;
  std::vector<int> decoded;
  std::vector<std::int64_t> group_ends;
  std::mutex mutex;
  std::deque<std::pair<int, std::shared_ptr<arrow::Table>>> kept;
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

  std::shared_ptr<arrow::Schema> schema;
  require(state_->reader->GetSchema(&schema), state_->action);
  for (const auto& field : schema->fields()) {
    const auto type = type_of(*field->type());
    if (!type) {
      fail_arrow(arrow::Status::Invalid("column ", in_quotes(field->name()), " has a type that Sheaf does not write"),
                 state_->action);
    }
    state_->decoded.push_back(static_cast<int>(state_->columns.size()));
    state_->columns.push_back({field->name(), *type});
  }
  const auto metadata = state_->reader->parquet_reader()->metadata();
  for (int group = 0; group < metadata->num_row_groups(); ++group) {
    state_->group_ends.push_back(rows() + metadata->RowGroup(group)->num_rows());
  }
}

TableFile::~TableFile() = default;

const std::vector<Column>& TableFile::columns() const { return state_->columns; }

std::int64_t TableFile::rows() const { return state_->group_ends.empty() ? 0 : state_->group_ends.back(); }

void TableFile::limit_columns(std::size_t count) { state_->decoded.resize(std::min(count, state_->decoded.size())); }

void TableFile::read(std::int64_t first, std::int64_t count,
                     const std::function<void(const std::shared_ptr<arrow::RecordBatch>&)>& consume) const {
  // Whatever is made from a batch, such as its text, is several times its size.
  constexpr std::int64_t kBatchBytes = 512 << 10;
  const std::vector<std::int64_t>& ends = state_->group_ends;
  const std::int64_t end = first + std::min(count, rows() - first);
  for (std::int64_t row = first; row < end;) {
    const auto group = std::ranges::upper_bound(ends, row);
    const auto table = state_->row_group(static_cast<int>(group - ends.begin()));
    const std::int64_t taken = std::min(end, *group) - row;
    arrow::TableBatchReader batches(table->Slice(row - (*group - table->num_rows()), taken));
    batches.set_chunksize(1 + kBatchBytes * table->num_rows() / (1 + arrow::util::TotalBufferSize(*table)));
    while (const auto batch = require(batches.Next(), state_->action)) consume(batch);
    row += taken;
  }
}

}  // namespace sheaf
