#include "table/proposal/layout_samples.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "table/proposal/name_variables.h"

namespace sheaf {
namespace {

// Evenly spread, and fewer where they are large.
std::set<std::size_t> files_to_sample(const std::vector<SampleSource>& files) {
  constexpr std::int64_t kMostFiles = 24;
  constexpr std::int64_t kMostBytes = 2 << 20;
  const std::int64_t largest = std::ranges::max(files, {}, &SampleSource::size).size;
  const auto count = static_cast<std::size_t>(std::clamp<std::int64_t>(kMostBytes / (largest + 1), 2, kMostFiles));
  std::set<std::size_t> indexes;
  for (std::size_t step = 0; step < count; ++step) indexes.insert(step * (files.size() - 1) / (count - 1));
  return indexes;
}

void add_variables(const std::vector<SampleSource>& files, const std::string& pattern, ProposedLayout& layout) {
  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const SampleSource& file : files) paths.push_back(file.path);
  Json settings = proposal::name_variables(pattern, paths, layout.titles);
  if (settings.empty()) return;
  std::vector<std::string> names;
  for (const auto& [name, value] : settings["variables"].items()) names.push_back(name);
  layout.words += fmt::format(" The files' names give {}.", list_quoted(names));
  settings.update(layout.settings);
  layout.settings = std::move(settings);
}

}  // namespace

std::vector<ProposedLayout> propose_for_files(
    const std::vector<SampleSource>& files,
    const std::function<std::unique_ptr<Workbook>(const std::string& path)>& open, const Json& given, Audience audience,
    const Effort& effort) {
  std::vector<std::unique_ptr<Workbook>> workbooks;
  std::vector<std::unique_ptr<SampledWorkbook>> held;
  std::vector<SampledWorkbook*> samples;
  Findings errors;
  for (const std::size_t index : files_to_sample(files)) {
    try {
      workbooks.push_back(open(files[index].path));
    } catch (Error& error) {
      if (error.failure() != Failure::bad_file) throw;
      locate(errors = error.findings(), files[index].path);
      if (given.value("on_error", "") == "skip") continue;
      throw Error(Failure::bad_file, std::move(errors));
    }
    samples.push_back(held.emplace_back(std::make_unique<SampledWorkbook>(*workbooks.back(), files[index].path)).get());
  }
  std::vector<ProposedLayout> layouts;
  if (!samples.empty()) layouts = propose_layouts(samples, given, audience, effort, &errors);
  if (layouts.empty()) {
    errors = with_severity(std::move(errors), Severity::error);
    errors.push_back(
        make_error("no_layout",
                   samples.size() > 1 ? "no layout was found that holds on all the files that were tried."
                                      : "no layout was found that gives a table.",
                   "Say where the table is with sheet, range or header_at, or leave odd files out with exclude."));
    throw Error(Failure::failed, std::move(errors));
  }
  if (!given.contains("path") || given.contains("variables")) return layouts;
  for (ProposedLayout& layout : layouts) add_variables(files, given.value("path", ""), layout);
  return layouts;
}

const ProposedLayout& numbered_layout(const std::vector<ProposedLayout>& layouts, std::int64_t number) {
  if (number < 1 || number > std::ssize(layouts)) {
    fail("no_layout",
         fmt::format("there is no layout {}: Sheaf proposes {}.", number, count_of(std::ssize(layouts), "layout")),
         "Choose one of those, or write the settings yourself.");
  }
  return layouts[static_cast<std::size_t>(number - 1)];
}

}  // namespace sheaf
