#include "refresh/layout_preview.h"

#include <algorithm>
#include <ranges>

#include "base/json.h"
#include "definition/refresh_settings.h"
#include "definition/source_types.h"
#include "table/proposal/layout_json.h"
#include "table/proposal/layout_samples.h"
#include "table/reading/read_table.h"

namespace sheaf {
namespace {

// A source, opened for the first rows of its files.
class SourceSamples {
 public:
  SourceSamples(const LocalAccess& local, const Effort& effort)
      : settings_(parse_refresh_settings(local.datasource)),
        source_(local, settings_.reading, {local.home.clock().now(), temporary_folder(), effort.stop, true, true}) {
    SourceListing listing = source_->list("");
    if (listing.files.empty()) throw Error(Failure::failed, std::move(listing.if_empty));
    for (const ListedFile& file : listing.files) files_.push_back({file.item.path, file.item.size});
  }

  const RefreshSettings& settings() const { return settings_; }
  const std::vector<SampleSource>& files() const { return files_; }
  std::unique_ptr<Workbook> open(const std::string& path) const { return source_->cells({.file = path}, {}).workbook; }

 private:
  RefreshSettings settings_;
  OpenSource source_;
  std::vector<SampleSource> files_;
};

struct RowCounter final : PartSink {
  std::int64_t rows = 0;

  void begin(const std::string& /*sheet*/, const std::vector<PartColumn>& /*columns*/) override {}
  void write(Batch /*batch*/) override {}
  void end(Part part) override { rows += part.rows.size(); }
};

std::vector<FileVerdict> try_other_files(const SourceSamples& source, const std::string& shown, const Effort& effort) {
  constexpr std::size_t kMostFiles = 24;
  std::int64_t bytes_left = 4 << 20;
  std::vector<FileVerdict> verdicts;
  for (const SampleSource& file : source.files() | std::views::reverse) {
    if (file.path == shown || file.size > bytes_left || verdicts.size() == kMostFiles) continue;
    bytes_left -= file.size;
    FileVerdict& verdict = verdicts.emplace_back(file.path);
    try {
      RowCounter counter;
      read_workbook(*source.open(file.path), file.path, source.settings().reading.for_file(file.path), counter, effort);
      verdict.rows = counter.rows;
    } catch (const Error& error) {
      if (error.failure() != Failure::bad_file) throw;
      verdict.errors = {*std::ranges::find(error.findings(), Severity::error, &Finding::severity)};
    }
  }
  std::ranges::reverse(verdicts);
  return verdicts;
}

}  // namespace

std::vector<ProposedLayout> propose_source_layouts(const LocalAccess& local, const Effort& effort) {
  const SourceSamples source(local, effort);
  const auto open = [&](const std::string& path) { return source.open(path); };
  return propose_for_files(source.files(), open, local.datasource.settings, source.settings().type->audience, effort);
}

SheetPreview preview_sheet(const LocalAccess& local, const Place& place, const Effort& effort) {
  const SourceSamples source(local, effort);
  SheetPreview preview;
  for (const SampleSource& file : source.files()) preview.files.push_back(file.path);
  preview.file = std::ranges::contains(preview.files, place.file) ? place.file : preview.files.back();
  const std::unique_ptr<Workbook> workbook = source.open(preview.file);
  if (!workbook->delimiter()) preview.sheets = workbook->sheets();
  SampledWorkbook sample(*workbook, preview.file);
  preview.view = view_sheet(sample, source.settings().reading.for_file(preview.file), {place.sheet}, effort);
  if (!has_error(preview.view.findings)) preview.others = try_other_files(source, preview.file, effort);
  return preview;
}

void to_json(Json& json, const SheetPreview& preview) {
  json = preview.view;
  json.update({{"files", preview.files}, {"file", preview.file}, {"sheets", Json::array()}, {"others", Json::array()}});
  for (const SheetInfo& sheet : preview.sheets)
    json["sheets"].push_back({{"name", sheet.name}, {"hidden", sheet.hidden}});
  for (const FileVerdict& other : preview.others) {
    json["others"].push_back({{"file", other.file}, {"rows", other.rows}, {"findings", other.errors}});
  }
}

}  // namespace sheaf
