#include "formats/csv/chunker.h"

#include <algorithm>
#include <cstring>

#include "base/limits.h"
#include "formats/csv/marks.h"

namespace sheaf {
namespace {

// The line end and the padding that Marks needs.
void close_text(char* end) {
  *end = '\n';
  std::memset(end + 1, 0, Marks::kPadding);
}

// 0 when there is none. memrchr is many times as fast as find_last_of, which tells on a line of megabytes.
std::size_t after_last_line_end(std::string_view text) {
  std::size_t after = 0;
  for (const char line_end : {'\n', '\r'}) {
    const void* found = memrchr(text.data() + after, line_end, text.size() - after);
    if (found != nullptr) after = static_cast<const char*>(found) - text.data() + 1;
  }
  return after;
}

// Where the last line starts. A line end at the very end starts none.
std::size_t last_line_start(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  if (text.ends_with('\r')) text.remove_suffix(1);
  return after_last_line_end(text);
}

bool at_field_start(std::string_view before, std::string_view delimiter) {
  while (delimiter != " " && before.ends_with(' ')) before.remove_suffix(1);
  return before.empty() || is_line_end(before.back()) || before.ends_with(delimiter);
}

// As whole_records(), byte by byte, for a dialect with an escape or a delimiter of several characters.
std::size_t whole_records_by_bytes(std::string_view text, const CsvDialect& dialect) {
  std::size_t whole = 0;
  std::size_t field = 0;  // Where the field starts, or where its closing quote ends.
  bool quoted = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (rest[0] == dialect.escape) {
      at += 1 + escaped_size(rest.substr(1), dialect);
    } else if (rest.starts_with(dialect.quote)) {
      const bool closes = quoted;
      quoted = !closes && at == field;
      at += dialect.quote.size();
      if (closes) field = at;
    } else if (!quoted && is_line_end(rest[0])) {
      whole = field = ++at;
    } else if (!quoted && rest.starts_with(dialect.delimiter)) {
      field = at += dialect.delimiter.size();
    } else {
      if (at == field && rest[0] == ' ' && !dialect.delimiter.starts_with(' ')) ++field;
      ++at;
    }
  }
  return whole;
}

// The length of the whole records that `text` starts with. A quote counts only at the start of a field (5" disk is
// plain text), so counting quotes would not do: each is visited. The last line is left, as it may be incomplete.
std::size_t whole_records(std::string_view text, const CsvDialect& dialect) {
  const std::string_view quote = dialect.quote;
  text = text.substr(0, last_line_start(text));
  if (dialect.escape != 0 || !is_one_character(dialect.delimiter)) return whole_records_by_bytes(text, dialect);
  const std::size_t first_quote = text.find(quote);
  if (first_quote == std::string_view::npos) return text.size();
  std::size_t whole = after_last_line_end(text.substr(0, first_quote));
  Marks marks(text.data() + first_quote, quote[0], quote[0]);
  bool quoted = false;
  std::size_t after_closing = std::string_view::npos;
  for (std::size_t at = 0; (at = marks.next() - text.data()) < text.size();) {
    if (is_line_end(text[at])) {
      if (!quoted) whole = at + 1;
    } else if (quote.size() == 1 || text.substr(at).starts_with(quote)) {
      const bool closes = quoted;
      quoted = !closes && (at == after_closing || at_field_start(text.substr(0, at), dialect.delimiter));
      if (closes) after_closing = at + quote.size();
    }
  }
  return whole;
}

}  // namespace

CsvChunker::CsvChunker(const File& file, const CsvOptions& options, std::size_t chunk_bytes)
    : source_(file, options.encoding), chunk_bytes_(chunk_bytes), footer_lines_(options.skip_footer_lines) {
  read_more();
  if (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);
  declared_ = declared_delimiter(peek_line());
  for (int line = 0; line < options.skip_header_lines; ++line) pass_line();
  if (auto declared = declared_delimiter(peek_line())) {
    declared_ = std::move(declared);
    pass_line();
  }
}

// Into a new buffer, since cells may point into the old one. While a record does not fit it grows by an eighth,
// which keeps the copying linear and the records that come along with a huge one few.
void CsvChunker::read_more() {
  const std::size_t kept = text_.size();
  const std::size_t more = std::max(chunk_bytes_, kept / 8);
  auto buffer = std::make_shared_for_overwrite<char[]>(kept + more + 1 + Marks::kPadding);
  std::ranges::copy(text_, buffer.get());
  text_ = {buffer.get(), kept + source_.read({buffer.get() + kept, more})};
  // Programs from the days of DOS end a file with Ctrl-Z.
  if (source_.ended() && text_.ends_with('\x1A')) text_.remove_suffix(1);
  close_text(buffer.get() + text_.size());
  buffer_ = std::move(buffer);
}

// Without its line end, all of which has been read too.
std::string_view CsvChunker::peek_line() {
  while (true) {
    const std::size_t size = Marks(text_.data(), '\n', '\n').next() - text_.data();
    if (size + 1 < text_.size() || source_.ended()) return text_.substr(0, size);
    if (std::ssize(text_) > limits().row_bytes.value) {
      limits().row_bytes.refuse("the size of line " + std::to_string(lines_passed_ + 1));
    }
    read_more();
  }
}

void CsvChunker::pass_line() {
  const std::size_t size = peek_line().size();
  text_.remove_prefix(size);
  if (!text_.empty()) text_.remove_prefix(text_.starts_with("\r\n") ? 2 : 1);
  ++lines_passed_;
}

// Until the file has ended, any of the last lines read may turn out to be its footer.
std::string_view CsvChunker::before_footer() const {
  std::string_view text = text_;
  for (int line = 0; line < footer_lines_; ++line) text = text.substr(0, last_line_start(text));
  return text;
}

std::string_view CsvChunker::sample() {
  while (!source_.ended() && before_footer().size() < chunk_bytes_ / 2 &&
         std::ssize(text_) <= limits().row_bytes.value) {
    read_more();
  }
  const std::string_view text = before_footer();
  const std::size_t whole_lines = last_line_start(text);
  return source_.ended() || whole_lines == 0 ? text : text.substr(0, whole_lines);
}

std::optional<CsvChunk> CsvChunker::next(const CsvDialect& dialect) {
  while (!finished_) {
    const std::string_view text = before_footer();
    if (source_.ended()) {
      finished_ = true;
      return take(text.size());
    }
    if (const std::size_t whole = whole_records(text, dialect); whole > 0) return take(whole);
    if (std::ssize(text_) > limits().row_bytes.value + static_cast<std::int64_t>(chunk_bytes_)) {
      finished_ = true;
      CsvChunk chunk = take(text.size());
      chunk.overlong = true;
      return chunk;
    }
    read_more();
  }
  return std::nullopt;
}

CsvChunk CsvChunker::take(std::size_t size) {
  char* start = buffer_.get() + (text_.data() - buffer_.get());
  CsvChunk chunk{.text = {buffer_, start}, .size = size};
  text_.remove_prefix(size);
  if (!finished_) read_more();
  close_text(start + size);
  return chunk;
}

}  // namespace sheaf
