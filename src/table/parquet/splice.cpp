#include "table/parquet/splice.h"

#include <arrow/io/file.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include <stdexcept>

#include "base/error.h"
#include "table/arrow_result.h"
#include "table/parquet/parquet_output.h"

namespace sheaf {
namespace {

struct SplicedSource {
  SplicedSource(const std::string& path, std::shared_ptr<parquet::FileMetaData> footer)
      : action("read " + path),
        file(require(arrow::io::ReadableFile::Open(path), action)),
        metadata(std::move(footer)) {}

  std::string action;
  std::shared_ptr<arrow::io::ReadableFile> file;
  std::shared_ptr<parquet::FileMetaData> metadata;
};

std::int64_t chunk_start(const parquet::ColumnChunkMetaData& chunk) {
  return chunk.has_dictionary_page() ? chunk.dictionary_page_offset() : chunk.data_page_offset();
}

ChunkSummary summary_of(const parquet::ColumnChunkMetaData& chunk) {
  ChunkSummary summary{.size = chunk.total_compressed_size(),
                       .uncompressed_size = chunk.total_uncompressed_size(),
                       .dictionary_size = chunk.data_page_offset() - chunk_start(chunk)};
  for (const parquet::PageEncodingStats& pages : chunk.encoding_stats()) {
    if (pages.page_type != parquet::PageType::DICTIONARY_PAGE) summary.data_pages[pages.encoding] = pages.count;
  }
  if (const auto statistics = chunk.statistics()) summary.statistics = statistics->Encode();
  return summary;
}

void copy_row_group(const SplicedSource& source, int index, ParquetOutput& output) {
  constexpr std::int64_t kPieceBytes = 256 << 10;
  const auto group = source.metadata->RowGroup(index);
  if (group->num_rows() == 0) return;
  output.start_row_group(group->num_rows());
  std::int64_t start = chunk_start(*group->ColumnChunk(0));
  std::int64_t end = start;
  for (int column = 0; column < group->num_columns(); ++column) {
    const ChunkSummary summary = summary_of(*group->ColumnChunk(column));
    output.describe(summary);
    end += summary.size;
  }
  for (std::string piece; start < end; start += std::ssize(piece)) {
    piece.resize(std::min(kPieceBytes, end - start));
    if (require(source.file->ReadAt(start, std::ssize(piece), piece.data()), source.action) != std::ssize(piece))
      fail_arrow(arrow::Status::IOError("a row group is cut short"), source.action);
    output.write(piece);
  }
}

}  // namespace

void splice_row_groups(const std::string& fresh, const std::vector<ReusedGroup>& reused, const std::string& target,
                       const std::stop_token& stop) try {
  SplicedSource between(fresh, nullptr);
  between.metadata = parquet::ReadMetaData(between.file);
  ParquetOutput output(target, between.metadata->schema());
  int next = 0;
  for (const ReusedGroup& group : reused) {
    throw_if_cancelled(stop);
    while (output.rows() < group.first_row) copy_row_group(between, next++, output);
    if (output.rows() != group.first_row) throw std::logic_error("fresh rows run over a reused row group");
    copy_row_group({group.path, group.footer}, group.index, output);
  }
  while (next < between.metadata->num_row_groups()) copy_row_group(between, next++, output);
  output.close();
} catch (const parquet::ParquetStatusException& failure) {
  fail_arrow(failure.status(), "write " + target);
}

}  // namespace sheaf
