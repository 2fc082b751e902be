// Cuts a file's text into chunks of whole records, which can then be split into fields on any thread.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"
#include "formats/containers/decoded_text.h"
#include "formats/csv/dialect.h"
#include "formats/csv/options.h"

namespace sheaf {

// Its text is followed by what Marks needs.
struct CsvChunk {
  std::shared_ptr<char[]> text;
  std::size_t size = 0;
  bool overlong = false;  // It is the start of a record that is past the limit, and nothing follows it.
};

class CsvChunker {
 public:
  static constexpr std::size_t kChunkBytes = 256 << 10;

  // Passes the byte order mark, the header lines to skip and a `sep=` line.
  CsvChunker(const File& file, const CsvOptions& options, std::size_t chunk_bytes = kChunkBytes);

  std::uint32_t lines_passed() const { return lines_passed_; }
  const std::optional<std::string>& declared() const { return declared_; }

  // The first lines that next() will give.
  std::string_view sample();

  std::optional<CsvChunk> next(const CsvDialect& dialect);

 private:
  void read_more();
  std::string_view peek_line();
  void pass_line();
  std::string_view before_footer() const;
  CsvChunk take(std::size_t size);

  DecodedText source_;
  std::size_t chunk_bytes_;
  int footer_lines_;
  std::shared_ptr<char[]> buffer_;
  std::string_view text_;  // Read and not yet given; within buffer_.
  std::uint32_t lines_passed_ = 0;
  std::optional<std::string> declared_;
  bool finished_ = false;
};

}  // namespace sheaf
