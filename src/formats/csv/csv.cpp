#include "formats/csv/csv.h"

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/limits.h"
#include "base/ordered_jobs.h"
#include "base/setting.h"
#include "base/text.h"
#include "base/utf8.h"
#include "formats/csv/splitter.h"

namespace sheaf {
namespace {

class CsvWorkbook : public Workbook {
 public:
  CsvWorkbook(File file, CsvOptions options, bool tab_separated, std::size_t chunk_bytes)
      : file_(std::move(file)),
        options_(std::move(options)),
        chunk_bytes_(chunk_bytes),
        dialect_{choose_delimiter(tab_separated), quote(), options_.escape} {
    if (dialect_.delimiter == dialect_.quote) {
      fail_file("ambiguous_delimiter", "the file's delimiter, " + in_quotes(dialect_.quote) + ", is also the quote.",
                "Set delimiter or quote to another character.");
    }
  }

  const std::vector<SheetInfo>& sheets() const override { return sheets_; }
  std::optional<std::string> delimiter() const override { return dialect_.delimiter; }

  SheetNotes read(std::size_t /*sheet*/, const BlockSink& sink, const Effort& effort) override {
    CsvChunker chunker(file_, options_, chunk_bytes_);
    // A spreadsheet program shows a record as one row, however many lines it has, and does not show a `sep=` line.
    std::int64_t row = options_.skip_header_lines + 1;
    std::int64_t line = chunker.lines_passed() + 1;
    bool wanted = true;
    const bool large = std::cmp_greater(file_.size(), 4 * chunk_bytes_);
    OrderedJobs<SplitChunk> jobs(large ? effort.threads : 1, [&](SplitChunk split) {
      if (!wanted) return;
      if (line + split.lines >= CellRange::kOpen) limits().cells.refuse("the number of lines");
      for (Row& each : split.block.rows) {
        each.number += static_cast<std::uint32_t>(row);
        each.line += static_cast<std::uint32_t>(line);
      }
      if (!split.block.rows.empty()) wanted = sink(std::move(split.block));
      if (wanted && split.problem) refuse(*split.problem, "line " + std::to_string(line + split.problem->line));
      row += split.records;
      line += split.lines;
    });
    while (wanted) {
      throw_if_cancelled(effort.stop);
      std::optional<CsvChunk> chunk = chunker.next(dialect_);
      if (!chunk) break;
      jobs.submit([this, own = std::move(*chunk)] { return split_chunk(own, dialect_); });
    }
    jobs.finish();
    return {};
  }

 private:
  std::string quote() const { return options_.quote.empty() ? CsvDialect::kNoQuote : options_.quote; }

  std::string choose_delimiter(bool tab_separated) const {
    if (!options_.delimiter.empty()) return options_.delimiter;
    CsvChunker chunker(file_, options_);
    if (chunker.declared()) return *chunker.declared();
    if (tab_separated) return "\t";
    const std::string_view sample = chunker.sample();
    // No delimiter is found in what is not text, and read() will say so.
    return sample.contains('\0') ? "," : detect_delimiter(sample, quote());
  }

  [[noreturn]] void refuse(const CsvProblem& problem, const std::string& line) const {
    using Kind = CsvProblem::Kind;
    switch (problem.kind) {
      case Kind::invalid_bytes:
      case Kind::nul_byte: refuse_bytes(line, problem.kind == Kind::nul_byte);
      case Kind::unclosed_quote:
        refuse_quotes(
            make_error("unclosed_quote",
                       "the quote that opens a value on " + line + " is not closed where the value ends.", "Close it."),
            problem);
      case Kind::text_after_quote:
        refuse_quotes(make_error("stray_quote", "a quoted value on " + line + " goes on after its closing quote.",
                                 "Correct that line, or check the delimiter."),
                      problem);
      case Kind::large_cell: limits().cell_bytes.refuse("the size of a cell on " + line);
      case Kind::large_row: limits().row_bytes.refuse("the size of " + line);
      case Kind::many_columns: limits().columns.refuse("the number of columns on " + line);
    }
    std::unreachable();
  }

  [[noreturn]] void refuse_quotes(Finding finding, const CsvProblem& problem) const {
    if (problem.after_backslash && options_.escape == 0) {
      finding.remedy = "The file seems to put a backslash before a quote within a value. If so, set escape to \\.";
      finding.fixes.push_back({"Read \\\" as a quote", {{"escape", "\\"}}});
    } else {
      finding.remedy +=
          " A quote within a quoted value is written twice. If this file quotes nothing, set quote to none.";
      finding.fixes.push_back({"Read quotes as plain text", {{"quote", "none"}}});
    }
    throw Error(Failure::bad_file, std::move(finding));
  }

  [[noreturn]] void refuse_bytes(const std::string& line, bool is_nul) const {
    std::array<char, 2> head{};
    const std::string_view start(head.data(), file_.read_at(0, head));
    std::string likely;
    if (start == "\xFF\xFE" || start == "\xFE\xFF") likely = "utf-16";
    if (start.size() == 2 && (start[0] == '\0') != (start[1] == '\0'))
      likely = start[0] == '\0' ? "utf-16be" : "utf-16le";
    if (is_nul && likely.empty()) {
      fail_file("invalid_encoding", line + " holds a NUL byte, which text does not have.",
                "Take it out, or export the file again: it may be damaged or only partly written.");
    }
    const std::string advice = likely.empty() ? "windows-1252 for CSV from Excel in western Europe and the Americas"
                                              : "this one starts as " + likely + " does";
    if (likely.empty()) likely = "windows-1252";
    Finding finding =
        make_error("invalid_encoding",
                   line + (is_nul ? " holds a NUL byte, which is not " : " holds bytes that are not ") +
                       options_.encoding + " text.",
                   "Set encoding to the one that the file was saved in (" + advice + "), or save it as CSV UTF-8.");
    if (equals_ascii_case(likely, options_.encoding)) likely = "utf-8";
    finding.fixes.push_back({"Read as " + likely, {{"encoding", likely}}, FixScope::file});
    throw Error(Failure::bad_file, std::move(finding));
  }

  File file_;
  CsvOptions options_;
  std::size_t chunk_bytes_;
  CsvDialect dialect_;
  std::vector<SheetInfo> sheets_{SheetInfo{}};
};

}  // namespace

void check_csv_options(const CsvOptions& options) {
  const std::string& delimiter = options.delimiter;
  if (delimiter.size() > CsvDialect::kLongestDelimiter || !is_utf8(delimiter) ||
      delimiter.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos) {
    fail_setting("delimiter", "must be one character or a few, and no line end.",
                 "Give one such as \";\" or \"::\", or tab, or auto.");
  }
  if (!options.quote.empty() && (!is_one_character(options.quote) || options.quote == " ")) {
    fail_setting("quote", "must be one character, and no space or line end.",
                 "Give the one that the files put around values, or none.");
  }
  if (!options.quote.empty() && delimiter.contains(options.quote))
    fail_setting("quote", "is the same as the delimiter, or part of it.", "Change one of the two.");
  if (options.escape != 0 && delimiter.contains(options.escape))
    fail_setting("escape", "is the same as the delimiter, or part of it.", "Change one of the two.");
  if (!encoding_exists(options.encoding)) {
    fail_setting("encoding", "is " + in_quotes(options.encoding) + ", which is no known encoding.",
                 "Give one such as utf-8, windows-1252, iso-8859-15, utf-16 or shift_jis.");
  }
}

std::unique_ptr<Workbook> open_csv(File file, const CsvOptions& options, bool tab_separated, std::size_t chunk_bytes) {
  return std::make_unique<CsvWorkbook>(std::move(file), options, tab_separated, chunk_bytes);
}

}  // namespace sheaf
