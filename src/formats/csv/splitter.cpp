#include "formats/csv/splitter.h"

#include <simdutf_c.h>

#include <algorithm>
#include <cstring>
#include <string_view>
#include <utility>

#include "base/limits.h"
#include "formats/csv/marks.h"

namespace sheaf {
namespace {

// The first byte that is no text, or the end. A zero byte is valid UTF-8, but only UTF-16 and binary files hold one.
const char* end_of_valid_text(std::string_view text) {
  const simdutf_result result = simdutf_validate_utf8_with_errors(text.data(), text.size());
  const std::size_t valid = result.error == SIMDUTF_ERROR_SUCCESS ? text.size() : result.count;
  return text.data() + std::min(valid, text.find('\0'));
}

std::uint32_t count_line_ends(std::string_view text) {
  std::uint32_t count = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' || (text[at] == '\n' && (at == 0 || text[at - 1] != '\r'))) ++count;
  }
  return count;
}

// A delimiter or quote. Marks finds its first byte, which is nearly always all of it.
class Symbol {
 public:
  explicit Symbol(std::string_view bytes) : bytes_(bytes), first_(bytes[0]) {}

  char first() const { return first_; }
  std::size_t size() const { return bytes_.size(); }
  bool is_at(const char* at) const {
    return *at == first_ && (size() == 1 || std::memcmp(at, bytes_.data(), size()) == 0);
  }

 private:
  std::string_view bytes_;
  char first_;
};

std::string_view undouble_quotes(char* first, const char* end, Symbol quote) {
  char* out = first;
  for (const char* at = first; at < end;) {
    if (quote.is_at(at)) at += quote.size();
    *out++ = *at++;
  }
  return {first, out};
}

// ="00123" is how a program keeps Excel from making a number of a code.
Cell formula_cell(std::string_view text) {
  if (text.size() < 3 || text[1] != '"' || text.find('"', 2) != text.size() - 1) return Cell::of_text(text);
  Cell cell = Cell::of_text(text.substr(2, text.size() - 3));
  cell.literal = true;
  return cell;
}

// All of it is inlined into split_chunk(), so that its state can stay in registers. The usual dialects are split by
// Marks; one with an escape or a delimiter of several characters is split byte by byte.
template <bool ByBytes>
class Splitter {
 public:
  Splitter(const CsvChunk& chunk, const CsvDialect& dialect, SplitChunk& result)
      : dialect_(dialect),
        start_(chunk.text.get()),
        at_(start_),
        end_(start_ + chunk.size),
        delimiter_(dialect.delimiter),
        quote_(dialect.quote),
        space_(dialect.delimiter.starts_with(' ') ? '\xFF' : ' '),
        marks_(start_, delimiter_.first(), quote_.first()),
        most_columns_(static_cast<std::uint32_t>(limits().columns.value)),
        most_cell_bytes_(static_cast<std::size_t>(limits().cell_bytes.value)),
        most_row_bytes_(limits().row_bytes.value),
        result_(result) {}

  [[gnu::always_inline]] void split() {
    while (at_ < end_ && record()) ++result_.records;
  }

 private:
  using Kind = CsvProblem::Kind;

  [[gnu::always_inline]] bool record() {
    std::vector<Cell>& cells = result_.block.cells;
    const char* first = at_;
    Row row{.number = result_.records, .first = static_cast<std::uint32_t>(cells.size()), .line = result_.lines};
    for (bool more = true; more; ++row.fields) {
      std::string_view text;
      const char* const start = at_;
      while (*at_ == space_) ++at_;
      const std::ptrdiff_t spaces = at_ - start;
      if constexpr (ByBytes) {
        if (!field_by_bytes(text)) return false;
      } else if (!quote_.is_at(at_)) [[likely]] {
        text = plain_field();
      } else if (!quoted_field(text)) {
        return false;
      }
      if (!text.empty()) {
        if (text.size() > most_cell_bytes_) return stop(Kind::large_cell, row.line);
        if (row.fields >= most_columns_) return stop(Kind::many_columns, row.line);
        Cell cell = Cell::of_text(text);
        if (text[0] == '=') [[unlikely]] {
          cell = formula_cell(text);
        }
        if (spaces > 1) [[unlikely]] {
          cell.indent = std::min<std::ptrdiff_t>(spaces / 2, 15);
        }
        cell.column = static_cast<std::uint16_t>(row.fields);
        if (cell.size > 0) cells.push_back(cell);
      }
      more = !is_line_end(*at_);
      at_ += more ? delimiter_.size() : 1;
    }
    if (at_ - first > most_row_bytes_) return stop(Kind::large_row, row.line);
    if (at_[-1] == '\r' && *at_ == '\n') at_ = (ByBytes ? at_ : marks_.next()) + 1;
    ++result_.lines;
    row.count = static_cast<std::uint32_t>(cells.size()) - row.first;
    if (row.count > 0) result_.block.rows.push_back(row);
    return true;
  }

  // Both kinds of field leave at_ on the delimiter or line end that follows, with its mark taken.
  [[gnu::always_inline]] std::string_view plain_field() {
    const char* first = at_;
    do {
      at_ = marks_.next();
    } while (!delimiter_.is_at(at_) && !is_line_end(*at_));
    const char* last = at_;
    while (last > first && last[-1] == space_) --last;
    return {first, last};
  }

  [[gnu::always_inline]] bool quoted_field(std::string_view& text) {
    const std::uint32_t first_line = result_.lines;
    const char* first = marks_.next() + quote_.size();
    bool doubled = false;
    while (true) {
      at_ = marks_.next();
      if (quote_.is_at(at_)) {
        if (!quote_.is_at(at_ + quote_.size())) break;
        doubled = true;
        marks_.next();
      } else if (at_ >= end_) {
        return stop_in_quotes(Kind::unclosed_quote, first_line, first);
      } else if (*at_ == '\r' || (*at_ == '\n' && at_[-1] != '\r')) {
        ++result_.lines;
      }
    }
    const char* last = at_;
    if (!pass_closing_quote(first_line, first)) return false;
    text = doubled ? undouble_quotes(start_ + (first - start_), last, quote_) : std::string_view(first, last);
    marks_.next();
    return true;
  }

  [[gnu::always_inline]] bool pass_closing_quote(std::uint32_t first_line, const char* first) {
    for (at_ += quote_.size(); *at_ == space_;) ++at_;
    if (delimiter_.is_at(at_) || is_line_end(*at_)) return true;
    // Lines later, this is the opening quote of another field, which a quote left open has run into.
    return stop_in_quotes(result_.lines > first_line ? Kind::unclosed_quote : Kind::text_after_quote, first_line,
                          first);
  }

  // Writes the value over the field, which is never shorter.
  bool field_by_bytes(std::string_view& text) {
    const std::uint32_t first_line = result_.lines;
    const bool quoted = quote_.is_at(at_);
    char* const first = start_ + (at_ - start_);
    char* out = first;
    for (at_ += quoted ? quote_.size() : 0;;) {
      std::size_t size = 1;
      if (at_ >= end_ && quoted) return stop(Kind::unclosed_quote, first_line);
      if (quoted && quote_.is_at(at_)) {
        if (!quote_.is_at(at_ + quote_.size())) break;
        at_ += size = quote_.size();
      } else if (!quoted && (delimiter_.is_at(at_) || is_line_end(*at_))) {
        break;
      } else if (const std::size_t escaped = *at_ == dialect_.escape ? escaped_size({at_ + 1, end_}, dialect_) : 0) {
        ++at_;
        size = escaped;
      }
      if (*at_ == '\n' || (*at_ == '\r' && (size == 2 || at_[1] != '\n'))) ++result_.lines;
      out = std::copy_n(at_, size, out);
      at_ += size;
    }
    while (!quoted && out > first && out[-1] == space_) --out;
    text = {first, out};
    return !quoted || pass_closing_quote(first_line, first);
  }

  bool stop_in_quotes(Kind kind, std::uint32_t line, const char* first) {
    result_.problem = {kind, line, std::string_view(first, at_).contains("\\" + dialect_.quote)};
    return false;
  }

  bool stop(Kind kind, std::uint32_t line) {
    result_.problem = {kind, line};
    return false;
  }

  const CsvDialect& dialect_;
  char* start_;
  const char* at_;
  const char* end_;
  Symbol delimiter_;
  Symbol quote_;
  char space_;  // What is dropped around a field; a byte that never occurs when spaces have a meaning.
  Marks marks_;
  std::uint32_t most_columns_;
  std::size_t most_cell_bytes_;
  std::int64_t most_row_bytes_;
  SplitChunk& result_;
};

}  // namespace

SplitChunk split_chunk(const CsvChunk& chunk, const CsvDialect& dialect) {
  constexpr std::size_t kUsualFieldBytes = 8;
  SplitChunk result;
  const std::string_view text(chunk.text.get(), chunk.size);
  const char* valid_end = end_of_valid_text(text);
  // An overlong chunk may be cut within a character.
  if (valid_end + (chunk.overlong ? 4 : 0) < text.data() + text.size()) {
    using Kind = CsvProblem::Kind;
    result.problem = {*valid_end == '\0' ? Kind::nul_byte : Kind::invalid_bytes,
                      count_line_ends({text.data(), valid_end})};
    return result;
  }
  result.block.owners.push_back(chunk.text);
  result.block.cells.reserve(std::min(chunk.size, 2 * CsvChunker::kChunkBytes) / kUsualFieldBytes);
  if (dialect.escape != 0 || !is_one_character(dialect.delimiter)) {
    Splitter<true>(chunk, dialect, result).split();
  } else {
    Splitter<false>(chunk, dialect, result).split();
  }
  if (chunk.overlong) {
    result.block = {};
    if (!result.problem) result.problem = {CsvProblem::Kind::large_row, 0};
  }
  return result;
}

}  // namespace sheaf
