#include "connectors/sample.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "formats/open.h"
#include "table/reading/read_table.h"

namespace sheaf {
namespace {

constexpr std::int64_t kFirstFetchBytes = 4 << 20;
constexpr std::int64_t kRowsAboveAutoHeader = 100;

// A workbook whose sheets end early: after `rows` rows that are numbered above `last_header_row`.
class FirstRows final : public Workbook {
 public:
  FirstRows(Workbook& whole, std::int64_t last_header_row, std::int64_t rows)
      : whole_(whole), last_header_row_(last_header_row), rows_(rows) {}

  const std::vector<SheetInfo>& sheets() const override { return whole_.sheets(); }
  std::vector<NamedRange> named_ranges() override { return whole_.named_ranges(); }
  std::optional<std::string> delimiter() const override { return whole_.delimiter(); }
  bool untyped() const override { return whole_.untyped(); }
  bool was_cut() const { return was_cut_; }
  void want_looks() override { whole_.want_looks(); }

  SheetNotes read(std::size_t sheet, const BlockSink& sink, const Effort& effort) override {
    std::int64_t taken = 0;
    const auto take = [&](CellBlock block) {
      const auto end = std::ranges::find_if(
          block.rows, [&](const Row& row) { return row.number > last_header_row_ && ++taken > rows_; });
      const bool is_last = end != block.rows.end();
      block.rows.erase(end, block.rows.end());
      const bool wanted = (block.rows.empty() || sink(std::move(block))) && !is_last;
      was_cut_ = !wanted;
      return wanted;
    };
    return whole_.read(sheet, take, effort);
  }

 private:
  Workbook& whole_;
  std::int64_t last_header_row_;
  std::int64_t rows_;
  bool was_cut_ = false;
};

struct SampleSink final : PartSink {
  Sample sample;

  void begin(const std::string& /*sheet*/, const std::vector<PartColumn>& /*columns*/) override {}
  void write(Batch /*batch*/) override {}
  void end(Part part) override { sample = {std::move(part.columns), part.rows.size() > 0, false, part.spelling}; }
};

std::int64_t last_header_row(Workbook& workbook, const SheetSettings& settings) {
  std::int64_t first = parse_range(settings.range).value_or(CellRange()).first_row;
  if (!settings.range.empty()) {
    for (const NamedRange& named : workbook.named_ranges()) {
      if (fold_case(named.name) == fold_case(settings.range))
        first = std::max<std::int64_t>(first, named.range.first_row);
    }
  }
  const std::int64_t above = std::max<std::int64_t>(first - 1, settings.csv.skip_header_lines);
  if (settings.header == HeaderRule::none) return above;
  return above + (settings.header == HeaderRule::automatic ? kRowsAboveAutoHeader : settings.header_row);
}

File fetch_sample(FileStore& store, const Item& file, std::int64_t bytes, const std::stop_token& stop) {
  limits().file_bytes.check(file.size, "the size of the file");
  const auto first_bytes = bytes < file.size ? std::optional(bytes) : std::nullopt;
  std::optional<File> content = store.fetch(file, {temporary_folder(), first_bytes}, stop);
  if (!content) fail_file("file_gone", "the file was deleted a moment ago.", "Nothing needs doing.");
  return std::move(*content);
}

}  // namespace

Sample sample_sheet(Workbook& workbook, const std::string& path, const SheetSettings& settings, std::int64_t rows,
                    const std::stop_token& stop) {
  // A workbook's footer is taken off whatever rows it is given.
  const std::int64_t footer = workbook.delimiter() ? 0 : settings.csv.skip_footer_lines;
  FirstRows first_rows(workbook, last_header_row(workbook, settings), rows + footer);
  SampleSink sink;
  try {
    read_workbook(first_rows, path, settings, sink, {.stop = stop});
  } catch (const Error& error) {
    if (workbook.delimiter() || !std::ranges::contains(error.findings(), "empty_sheet", &Finding::code)) throw;
  }
  sink.sample.has_more = first_rows.was_cut();
  return std::move(sink.sample);
}

Sample sample_text_file(FileStore& store, const Item& file, const SheetSettings& settings, std::int64_t rows,
                        const std::stop_token& stop) {
  std::string last_problem;
  for (std::int64_t bytes = kFirstFetchBytes;; bytes *= 8) {
    File content = fetch_sample(store, file, bytes, stop);
    // The start of a file may end within a row, so what it gives counts only if the reader stopped before its end.
    const bool is_whole = bytes >= file.size || content.size() >= file.size;
    try {
      const auto workbook = open_workbook(std::move(content), file.path, settings.format, settings.csv);
      Sample sample = sample_sheet(*workbook, file.path, settings, rows, stop);
      if (is_whole || sample.has_more) return sample;
    } catch (const Error& error) {
      // A problem that the cut made moves with it.
      if (is_whole || error.failure() != Failure::bad_file || error.what() == last_problem) throw;
      last_problem = error.what();
    }
  }
}

std::unique_ptr<Workbook> fetch_workbook(FileStore& store, const Item& file, const SheetSettings& settings,
                                         const std::stop_token& stop) {
  File content = fetch_sample(store, file, file.size, stop);
  if (auto document = store.open_document(file, temporary_folder(), stop)) return std::move(document->workbook);
  return open_workbook(std::move(content), file.path, settings.format, settings.csv);
}

Finding unreadable_warning(const Error& error, const std::string& path) {
  Finding cause = *std::ranges::find(error.findings(), Severity::error, &Finding::severity);
  if (error.failure() != Failure::bad_file && cause.code != "download_refused" && cause.code != "file_access") {
    throw Error(error.failure(), error.findings());
  }
  cause.place.file = path;
  return warning_from(cause, "file_unreadable", "this cannot be read as a table: " + cause.message);
}

}  // namespace sheaf
