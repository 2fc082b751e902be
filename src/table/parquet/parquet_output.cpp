#include "table/parquet/parquet_output.h"

#include <arrow/io/file.h>
#include <parquet/file_writer.h>

#include <filesystem>
#include <system_error>
#include <utility>

#include "table/arrow_result.h"

namespace sheaf {
namespace {

// Once a file has been truncated, ext4 flushes it to the disk on closing, even a draft that is about to be removed, and
// the catalog's commits wait behind that. So a file that is empty already is appended to.
arrow::Result<std::shared_ptr<arrow::io::FileOutputStream>> open_emptied(const std::string& path) {
  std::error_code missing;
  return arrow::io::FileOutputStream::Open(path, /*append=*/std::filesystem::file_size(path, missing) == 0);
}

}  // namespace

ParquetOutput::ParquetOutput(const std::string& path, const parquet::SchemaDescriptor* schema)
    : action_("write " + path),
      file_(require(open_emptied(path), action_)),
      footer_(parquet::FileMetaDataBuilder::Make(
          schema, parquet::WriterProperties::Builder().compression(arrow::Compression::ZSTD)->build())) {
  constexpr std::string_view kMagic = "PAR1";
  write(kMagic);
  described_ = std::ssize(kMagic);
}

void ParquetOutput::start_row_group(std::int64_t rows) {
  group_ = footer_->AppendRowGroup();
  group_->set_num_rows(rows);
  group_bytes_ = 0;
  rows_ += rows;
}

void ParquetOutput::describe(const ChunkSummary& chunk) {
  parquet::ColumnChunkMetaDataBuilder& column = *group_->NextColumnChunk();
  if (chunk.statistics) {
    parquet::EncodedStatistics statistics = *chunk.statistics;
    statistics.set_is_signed(column.descr()->sort_order() == parquet::SortOrder::SIGNED);
    column.SetStatistics(statistics);
  }
  const bool has_dictionary = chunk.dictionary_size > 0;
  std::map<parquet::Encoding::type, std::int32_t> dictionary_pages;
  if (has_dictionary) dictionary_pages[parquet::Encoding::PLAIN] = 1;
  column.Finish(group_->num_rows(), has_dictionary ? described_ : 0, -1, described_ + chunk.dictionary_size, chunk.size,
                chunk.uncompressed_size, has_dictionary, has_dictionary && chunk.data_pages.size() > 1,
                dictionary_pages, chunk.data_pages);
  described_ += chunk.size;
  group_bytes_ += chunk.uncompressed_size;
  if (group_->current_column() + 1 == group_->num_columns()) group_->Finish(group_bytes_);
}

void ParquetOutput::write(std::string_view bytes) { require(file_->Write(bytes), action_); }

void ParquetOutput::close() try {
  const std::unique_ptr<parquet::FileMetaData> footer = std::exchange(footer_, nullptr)->Finish();
  parquet::WriteFileMetaData(*footer, file_.get());
  require(file_->Close(), action_);
} catch (const parquet::ParquetStatusException& failure) {
  fail_arrow(failure.status(), action_);
}

}  // namespace sheaf
