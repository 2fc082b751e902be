#include "table/stacking/splice.h"

#include <arrow/io/file.h>
#include <parquet/file_reader.h>
#include <parquet/file_writer.h>
#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include <map>

#include "base/error.h"
#include "table/arrow_result.h"

namespace sheaf {
namespace {

struct SplicedSource {
  explicit SplicedSource(const std::string& path)
      : file(require(arrow::io::ReadableFile::Open(path), "open " + path)), metadata(parquet::ReadMetaData(file)) {}

  std::shared_ptr<arrow::io::ReadableFile> file;
  std::shared_ptr<parquet::FileMetaData> metadata;
};

std::int64_t chunk_start(const parquet::ColumnChunkMetaData& chunk) {
  return chunk.has_dictionary_page() ? chunk.dictionary_page_offset() : chunk.data_page_offset();
}

// Its pages hold no offsets, so only the footer need know that they have moved by `shift`.
void describe_chunk(const parquet::ColumnChunkMetaData& chunk, std::int64_t shift,
                    parquet::ColumnChunkMetaDataBuilder& builder) {
  std::map<parquet::Encoding::type, std::int32_t> dictionary_pages;
  std::map<parquet::Encoding::type, std::int32_t> data_pages;
  for (const parquet::PageEncodingStats& pages : chunk.encoding_stats()) {
    (pages.page_type == parquet::PageType::DICTIONARY_PAGE ? dictionary_pages : data_pages)[pages.encoding] =
        pages.count;
  }
  if (const auto statistics = chunk.statistics()) {
    parquet::EncodedStatistics encoded = statistics->Encode();
    encoded.set_is_signed(statistics->descr()->sort_order() == parquet::SortOrder::SIGNED);
    builder.SetStatistics(encoded);
  }
  const bool has_dictionary = chunk.has_dictionary_page();
  builder.Finish(chunk.num_values(), has_dictionary ? chunk.dictionary_page_offset() + shift : 0, -1,
                 chunk.data_page_offset() + shift, chunk.total_compressed_size(), chunk.total_uncompressed_size(),
                 has_dictionary, has_dictionary && data_pages.size() > 1, dictionary_pages, data_pages);
}

class Splicer {
 public:
  Splicer(const std::string& target, const parquet::SchemaDescriptor* schema)
      : action_("write " + target),
        output_(require(arrow::io::FileOutputStream::Open(target), action_)),
        footer_(parquet::FileMetaDataBuilder::Make(
            schema, parquet::WriterProperties::Builder().compression(arrow::Compression::ZSTD)->build())) {
    require(output_->Write("PAR1", 4), action_);
  }

  std::int64_t rows() const { return rows_; }

  void add(const SplicedSource& source, int index) {
    const auto group = source.metadata->RowGroup(index);
    if (group->num_rows() == 0) return;
    const auto last = group->ColumnChunk(group->num_columns() - 1);
    const std::int64_t start = chunk_start(*group->ColumnChunk(0));
    const std::int64_t shift = require(output_->Tell(), action_) - start;
    copy(*source.file, start, chunk_start(*last) + last->total_compressed_size());
    parquet::RowGroupMetaDataBuilder* builder = footer_->AppendRowGroup();
    builder->set_num_rows(group->num_rows());
    for (int column = 0; column < group->num_columns(); ++column)
      describe_chunk(*group->ColumnChunk(column), shift, *builder->NextColumnChunk());
    builder->Finish(group->total_byte_size());
    rows_ += group->num_rows();
  }

  void finish() {
    parquet::WriteFileMetaData(*footer_->Finish(), output_.get());
    require(output_->Close(), action_);
  }

 private:
  void copy(arrow::io::RandomAccessFile& file, std::int64_t start, std::int64_t end) {
    for (; start < end; start += std::ssize(buffer_)) {
      const std::int64_t size = std::min(std::ssize(buffer_), end - start);
      if (require(file.ReadAt(start, size, buffer_.data()), action_) != size)
        fail_arrow(arrow::Status::IOError("a row group is cut short"), action_);
      require(output_->Write(buffer_.data(), size), action_);
    }
  }

  std::string action_;
  std::shared_ptr<arrow::io::FileOutputStream> output_;
  std::unique_ptr<parquet::FileMetaDataBuilder> footer_;
  std::vector<char> buffer_ = std::vector<char>(256 << 10);
  std::int64_t rows_ = 0;
};

}  // namespace

void splice_row_groups(const std::string& fresh, const std::vector<ReusedGroup>& reused, const std::string& target,
                       const std::stop_token& stop) try {
  const SplicedSource between(fresh);
  std::map<std::string, SplicedSource> sources;
  Splicer splicer(target, between.metadata->schema());
  int next = 0;
  for (const ReusedGroup& group : reused) {
    throw_if_cancelled(stop);
    while (splicer.rows() < group.first_row) splicer.add(between, next++);
    if (splicer.rows() != group.first_row) throw std::logic_error("fresh rows run over a reused row group");
    splicer.add(sources.try_emplace(group.path, group.path).first->second, group.index);
  }
  while (next < between.metadata->num_row_groups()) splicer.add(between, next++);
  sources.clear();  // A wide table's footer is large, and finishing copies the new one.
  splicer.finish();
} catch (const parquet::ParquetStatusException& failure) {
  fail_arrow(failure.status(), "write " + target);
}

}  // namespace sheaf
