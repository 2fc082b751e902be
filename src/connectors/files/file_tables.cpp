#include "connectors/files/file_tables.h"

#include <re2/re2.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>
#include <utility>

#include "base/glob.h"
#include "base/limits.h"
#include "base/ordered_jobs.h"
#include "base/text.h"
#include "connectors/files/match.h"
#include "connectors/files/scan.h"
#include "connectors/sample.h"

namespace sheaf {
namespace {

constexpr int kDeepestTextTable = 2;

// As a `path` setting must spell it, where single braces make placeholders.
std::string with_braces_doubled(std::string_view text) {
  std::string path;
  for (const char c : text) path.append(c == '{' || c == '}' ? 2 : 1, c);
  return path;
}

// The reverse. Nothing for a path with a placeholder.
std::optional<std::string> with_braces_single(std::string_view path) {
  std::string text;
  for (std::size_t at = 0; at < path.size(); ++at) {
    text += path[at];
    if (path[at] != '{' && path[at] != '}') continue;
    if (!path.substr(at + 1).starts_with(path[at])) return std::nullopt;
    ++at;
  }
  return text;
}

std::string workbook_stem(std::string_view path) {
  const std::string_view name = file_name(path);
  return std::string(name.substr(0, name.rfind('.')));
}

// "orders_2026-03.csv" gives "orders_*.csv".
std::string name_pattern(std::string_view name) {
  static const RE2 kNumbers(R"(\d+([-_. ]\d+)*)");
  std::string pattern(name);
  RE2::GlobalReplace(&pattern, kNumbers, "*");
  return pattern;
}

// One pattern for all that these sorted ones take, by how they start.
std::string common_pattern(const std::vector<std::string>& patterns) {
  if (patterns.size() == 1) return patterns[0];
  const std::string& first = patterns.front();
  const std::string same(first.begin(), std::ranges::mismatch(first, patterns.back()).in1);
  const std::string start = same.substr(0, same.find_last_of("-_. ") + 1);
  return fmt::format("{}*.{}", start, file_extension(first));
}

// The places of the samples, in groups that share no column with each other. One without columns joins the first.
std::vector<std::vector<std::size_t>> related_samples(const std::vector<Sample>& samples) {
  std::vector<std::size_t> waiting(samples.size());
  std::ranges::iota(waiting, 0);
  std::ranges::stable_partition(waiting, [&](std::size_t index) { return !samples[index].columns.empty(); });
  std::vector<std::vector<std::size_t>> groups;
  while (!waiting.empty()) {
    std::vector<std::size_t>& group = groups.emplace_back();
    std::set<std::string> names;
    const auto joins = [&](std::size_t index) {
      const std::vector<PartColumn>& columns = samples[index].columns;
      const auto is_shared = [&](const PartColumn& column) { return names.contains(fold_case(column.name)); };
      if (!group.empty() && !columns.empty() && std::ranges::none_of(columns, is_shared)) return false;
      for (const PartColumn& column : columns) names.insert(fold_case(column.name));
      group.push_back(index);
      return true;
    };
    while (std::erase_if(waiting, joins) > 0) {
    }
    std::ranges::sort(group);
  }
  return groups;
}

class FileTables {
 public:
  FileTables(const Survey& survey, FileStore& store, const std::stop_token& stop)
      : survey_(survey),
        store_(store),
        stop_(stop),
        reading_(parse_read_settings(survey.given(), Audience::files)),
        workbooks_(reading_.common.format == Format::excel),
        pattern_(survey.option("pattern").empty() ? "*" : survey.option("pattern")),
        scan_(scan_folders(store, survey.option("path"),
                           workbooks_ ? std::numeric_limits<int>::max() : kDeepestTextTable, stop)) {}

  Found find(const std::string& top_name) {
    const std::vector<Candidate> candidates = workbooks_ ? workbook_candidates() : folder_candidates(top_name);
    std::size_t done = 0;
    OrderedJobs<Found> jobs(store_.concurrency(), [&](Found part) {
      found_.add(std::move(part));
      survey_.show(++done, candidates.size());
    });
    for (const Candidate& candidate : candidates) {
      jobs.submit([&] { return workbooks_ ? sample_workbook(candidate) : sample_folder(candidate); });
    }
    jobs.finish();
    for (const ExistingTable& datasource : survey_.datasources()) {
      if (has_lost_its_files(datasource)) found_.stale.push_back(datasource.name);
    }
    return std::move(found_);
  }

 private:
  // A folder of text files, or one workbook.
  struct Candidate {
    std::vector<std::string> names;
    std::string path;  // As a datasource's setting.
    std::vector<Item> files;
    bool is_split = false;  // They are those of a folder's files that share columns.
    std::vector<std::string> exclude;
  };

  std::vector<Item> matching_files(const std::string& folder) {
    std::vector<Item> files = scan_.files.at(folder);
    const std::string pattern = child_path(literal_pattern(folder), pattern_);
    std::erase_if(files, [&](const Item& file) {
      if (!pattern_takes(pattern, file.path, reading_)) return true;
      if (!has_wildcard(workbooks_ ? file.path : folder)) return false;
      found_.findings.push_back(make_warning("file_unreadable", "no datasource can name a path with * or ? in it.",
                                             "Rename it.", {.file = file.path}));
      return true;
    });
    return files;
  }

  std::vector<Candidate> folder_candidates(const std::string& top_name) {
    std::vector<Candidate> candidates;
    const auto consider = [&](const std::string& folder, std::vector<std::string> names) {
      std::vector<Item> files = matching_files(folder);
      if (files.empty()) return;
      candidates.push_back({std::move(names), with_braces_doubled(child_path(folder, pattern_)), std::move(files)});
    };
    for (const auto& [folder, files] : scan_.files) {
      if (folder != scan_.top) consider(folder, scan_.names_below_top(folder));
    }
    if (candidates.empty()) consider(scan_.top, {scan_.top.empty() ? top_name : std::string(file_name(scan_.top))});
    return candidates;
  }

  std::vector<Candidate> workbook_candidates() {
    std::vector<Candidate> candidates;
    std::int64_t bytes = 0;
    for (const auto& [folder, files] : scan_.files) {
      for (const Item& file : matching_files(folder)) {
        candidates.push_back({scan_.names_below_top(folder), with_braces_doubled(file.path), {file}});
        if (file.size <= limits().file_bytes.value) bytes += file.size;
      }
    }
    limits().files.check(std::ssize(candidates), "the number of matching files");
    limits().total_bytes.check(bytes, "the size of the matching files together");
    return candidates;
  }

  Sample sample_text(FoundTable& table, const Item& file, std::int64_t rows) const {
    return survey_.sample(table, [&](const ReadSettings& settings) {
      return sample_text_file(store_, file, settings.for_file(file.path), rows, stop_);
    });
  }

  // The newest files are sampled, since a new column shows there first.
  Found sample_folder(const Candidate& folder) const {
    FoundTable table{table_name(folder.names), {{"path", folder.path}}};
    if (!folder.exclude.empty()) table.source["exclude"] = folder.exclude;
    table.known = survey_.reader_of(table.source);
    table.files = std::ssize(folder.files);
    const ReadSettings reading = survey_.reading_of(table);
    std::vector<Item> files = folder.files;
    std::erase_if(files, [&](const Item& file) { return reading.excludes(file.path); });
    std::ranges::stable_sort(files, {}, &Item::modified_at);
    Found found;
    std::vector<Sample> samples;
    std::int64_t tried = 0;
    for (auto file = files.rbegin(); file != files.rend(); ++file) {
      // One that is too large is reported from the listing, whether or not its turn would come.
      if (file->size <= limits().file_bytes.value && ++tried > survey_.sample_files()) continue;
      try {
        samples.insert(samples.begin(), sample_text(table, *file, survey_.sample_rows()));
      } catch (const Error& error) {
        found.findings.push_back(unreadable_warning(error, file->path));
      }
    }
    if (table.known == nullptr && !folder.is_split && related_samples(samples).size() > 1) return split_folder(folder);
    describe_table(table, samples);
    if (samples.size() == files.size() && !files.empty() && !reading.allow_empty &&
        std::ranges::none_of(samples, &Sample::has_rows)) {
      found.findings.push_back(make_warning("no_rows_yet",
                                            "these files have a header and no rows, so a refresh would fail.",
                                            "Wait for rows, or set allow_empty.", {.file = folder.path}));
    }
    if (!samples.empty()) found.tables.push_back(std::move(table));
    return found;
  }

  // For a folder whose files hold different tables. Files whose names differ only in their numbers stay together.
  Found split_folder(const Candidate& folder) const {
    constexpr std::int64_t kRowsForColumns = 200;
    std::map<std::string, std::vector<Item>> by_name;
    for (const Item& file : folder.files) by_name[name_pattern(file_name(file.path))].push_back(file);
    Found found;
    std::vector<std::string> names;
    std::vector<Sample> samples;
    for (const auto& [name, files] : by_name) {
      FoundTable table{.source = {{"path", folder.path}}};
      const Item& file = files.back();
      try {
        samples.push_back(sample_text(table, file, kRowsForColumns));
        names.push_back(name);
      } catch (const Error& error) {
        found.findings.push_back(unreadable_warning(error, file.path));
      }
    }
    for (const std::vector<std::size_t>& group : related_samples(samples)) {
      Candidate part{.names = folder.names, .is_split = true};
      std::vector<std::string> own;
      for (const std::size_t index : group) part.files.append_range(by_name.at(own.emplace_back(names[index])));
      const std::string pattern = common_pattern(own);
      for (const auto& [name, files] : by_name) {
        if (!std::ranges::contains(own, name) && wildcard_match(pattern, file_name(files[0].path)))
          part.exclude.push_back(name);
      }
      const std::string stem = workbook_stem(pattern.starts_with('*') ? own[0] : pattern);
      part.names.push_back(stem.substr(0, stem.find_last_not_of("*-_. ") + 1));
      part.path = child_path(parent_path(folder.path), with_braces_doubled(pattern));
      found.add(sample_folder(part));
    }
    return found;
  }

  Found sample_workbook(const Candidate& candidate) const {
    const Item& file = candidate.files[0];
    Found found;
    try {
      const auto workbook = fetch_workbook(store_, file, reading_.for_file(file.path), stop_);
      for (const SheetInfo& sheet : workbook->sheets()) {
        const std::string& wanted = reading_.common.sheet;
        if (wanted.empty() || wildcard_match(wanted, sheet.name)) sample_worksheet(candidate, *workbook, sheet, found);
      }
      for (const ExistingTable* datasource : survey_.datasources_at(candidate.path)) {
        if (has_lost_its_sheet(*datasource, *workbook)) found.stale.push_back(datasource->name);
      }
    } catch (const Error& error) {
      found.findings.push_back(unreadable_warning(error, file.path));
    }
    return found;
  }

  void sample_worksheet(const Candidate& candidate, Workbook& workbook, const SheetInfo& sheet, Found& found) const {
    const std::string& path = candidate.files[0].path;
    std::vector<std::string> names = candidate.names;
    names.push_back(sheet.name.empty() ? workbook_stem(path) : table_name({workbook_stem(path)}) + " " + sheet.name);
    FoundTable table{table_name(names), {{"path", candidate.path}}};
    if (!sheet.name.empty()) table.source["sheet"] = sheet.name;
    table.known = survey_.reader_of(table.source);
    try {
      const Sample sample = survey_.sample(table, [&](const ReadSettings& settings) {
        return sample_sheet(workbook, path, settings.for_file(path), survey_.sample_rows(), stop_);
      });
      found.add_sheet(std::move(table), sample);
    } catch (const Error& error) {
      found.findings.push_back(unreadable_warning(error, path));
    }
  }

  static bool has_lost_its_sheet(const ExistingTable& datasource, const Workbook& workbook) {
    if (!datasource.settings.contains("sheet")) return false;
    const std::string wanted(trim(datasource.settings.value("sheet", "")));
    return std::ranges::none_of(workbook.sheets(),
                                [&](const SheetInfo& sheet) { return wildcard_match(wanted, trim(sheet.name)); });
  }

  // Only of a datasource that reads this format from one folder, which the scan covered.
  bool has_lost_its_files(const ExistingTable& datasource) {
    const auto path = with_braces_single(datasource.settings.value("path", ""));
    if (!path || datasource.settings.value("format", "") != survey_.option("format")) return false;
    const std::string folder = parent_path(*path);
    if (has_wildcard(folder) || file_name(*path) == "**" || !scan_.reaches(folder)) return false;
    const ReadSettings reading = parse_read_settings(datasource.settings, Audience::files);
    const auto takes = [&](const Item& file) { return pattern_takes(*path, file.path, reading); };
    if (const auto listed = scan_.files.find(folder); listed != scan_.files.end()) {
      return std::ranges::none_of(listed->second, takes);
    }
    // It may be spelt in another letter case, or lie behind a link.
    return match_files(store_, {*path}, reading, stop_).files.empty();
  }

  const Survey& survey_;
  FileStore& store_;
  const std::stop_token& stop_;
  ReadSettings reading_;
  bool workbooks_;
  std::string pattern_;
  Scan scan_;
  Found found_;
};

}  // namespace

Found find_file_tables(const Survey& survey, const ConnectionAccess& access, const std::stop_token& stop) {
  const std::string pattern = survey.option("pattern");
  if (survey.option("format").empty()) {
    fail_setting("format", "is needed, since it decides what one table is.",
                 "Give csv or tsv for folders of such files, or excel for the sheets of workbooks.");
  }
  if (pattern.contains('/') || pattern.contains("**")) {
    fail_setting("pattern", "is for file names alone, so it takes no / and no **.", "Give the folder as path.");
  }
  const std::unique_ptr<FileStore> store = access.type.open_store(access, stop);
  const std::string top_name = store->top_name().empty() ? std::string(file_name(access.name)) : store->top_name();
  Found found = FileTables(survey, *store, stop).find(top_name);
  found.advice = survey.option("format") == "excel"
                     ? "A table is a worksheet with a header and a row. Check pattern."
                     : "A table is a folder of such files, at most two levels below path. Check format and pattern.";
  return found;
}

}  // namespace sheaf
