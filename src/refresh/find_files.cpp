// Lists the source, and tells which of the files the previous manifest knows.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/ordered_jobs.h"
#include "base/text.h"
#include "refresh/intake.h"

namespace sheaf {
namespace {

class FileFinder {
 public:
  FileFinder(const Work& work, TableSource& source)
      : work_(work), source_(source), known_(work.previous.files), is_found_(known_.size()) {}

  Intake find() {
    SourceListing listing = source_.list(work_.has_same_source() ? work_.previous.last_id() : "");
    work_.report.expansions = std::move(listing.searched);
    for (ListedFile& file : listing.files) add(std::move(file.item), file.parameters);
    for (Item& input : listing.inputs) intake_.inputs.push_back({input.path, input.tag, input.modified_at});
    catch_up();
    recognise(&KnownFile::id, &Item::id);
    look_up_missing();
    // A file that was deleted and uploaded again has a new ID.
    recognise(&KnownFile::path, &Item::path);
    if (intake_.files.empty()) fail_without_files(std::move(listing.if_empty));
    append(work_.report.run.findings, std::move(listing.notices));
    keep_latest_files(work_, intake_);
    std::ranges::sort(intake_.files, [](const FoundFile& left, const FoundFile& right) {
      return path_less(left.item.path, right.item.path);
    });
    work_.report.run.files.matched =
        std::ranges::count_if(intake_.files, [](const FoundFile& file) { return !file.item.path.empty(); });
    give_times();
    report_missing();
    find_broken_link();
    return std::move(intake_);
  }

 private:
  // A file without a time of its own gets that of the run which first saw its tag.
  void give_times() {
    for (FoundFile& file : intake_.files) {
      if (file.item.modified_at != 0 || source_.traits().has_cheap_tags) continue;
      const std::optional<Reading> last = last_reading(work_, file);
      file.item.modified_at = last && last->tag == file.item.tag ? last->modified_at : work_.now();
    }
  }

  void add(Item item, const std::vector<Parameter>& parameters, std::optional<std::size_t> known = std::nullopt) {
    if (!paths_.insert(item.path).second) return;
    if (known) is_found_[*known] = true;
    intake_.files.push_back({.item = std::move(item), .parameters = parameters, .known = known});
  }

  // An append mode also takes what is new or changed in the periods that the path has moved past since the last
  // successful run. Files there that it already has stay as they are, retained.
  void catch_up() {
    if (!work_.keeps_old_rows()) return;
    std::optional<Micros> since = work_.datasource.last_refresh;
    // If none has succeeded yet, it has been meant to read since its first attempt.
    if (!since) {
      for (const Run& run : History(work_.home.catalog(), work_.datasource).runs(kKeptRuns)) since = run.started_at;
    }
    std::vector<ListedFile> missed = since ? source_.list_missed(*since) : std::vector<ListedFile>();
    if (missed.empty()) return;
    std::set<std::pair<std::string_view, std::string_view>> applied;
    for (const KnownFile& file : known_) {
      if (file.reading && file.state != FileState::stale) applied.emplace(file.path, file.reading->tag);
    }
    std::vector<std::string> late;
    for (ListedFile& file : missed) {
      if (paths_.contains(file.item.path) || applied.contains({file.item.path, file.item.tag})) continue;
      late.push_back(file.item.path);
      add(std::move(file.item), file.parameters);
    }
    if (late.empty()) return;
    work_.add(make_notice("caught_up",
                          fmt::format("the path has moved past {} since the last successful run, so this run takes {}.",
                                      count_of(std::ssize(late), "new or changed file"), list_some(late)),
                          "Nothing needs doing.", {}, std::ssize(late)));
  }

  void recognise(std::string KnownFile::* theirs, std::string Item::* ours) {
    std::unordered_map<std::string_view, std::size_t> candidates;
    for (std::size_t i = 0; i < known_.size(); ++i) {
      if (!is_found_[i] && !(known_[i].foreign && theirs == &KnownFile::id)) candidates.emplace(known_[i].*theirs, i);
    }
    for (FoundFile& file : intake_.files) {
      const auto found = candidates.find(file.item.*ours);
      if (file.known || found == candidates.end() || is_found_[found->second]) continue;
      file.known = found->second;
      is_found_[found->second] = true;
      intake_.vanished.erase(found->second);
    }
  }

  // A deferred or broken file is owed a reading, also once the dates of the path have moved past it.
  bool is_owed(const KnownFile& file) const {
    return file.state == FileState::stale && work_.keeps_old_rows() && work_.has_same_source() &&
           !work_.settings.reading.excludes(file.path);
  }

  // A listing can miss a file that exists, when another is written between two of its pages.
  void look_up_missing() {
    using Lookup = std::pair<std::size_t, std::optional<Item>>;
    OrderedJobs<Lookup> jobs(source_.traits().concurrency,
                             [&](Lookup lookup) { place(lookup.first, std::move(lookup.second)); });
    for (std::size_t i = 0; i < known_.size(); ++i) {
      const KnownFile& file = known_[i];
      if (is_found_[i] || file.foreign || !(is_owed(file) || source_.parameters_at(file.path))) continue;
      if (file.vanished) {
        intake_.vanished[i] = file.moved_to;
      } else {
        jobs.submit([this, i] { return Lookup(i, source_.look_up(known_[i].id, "")); });
      }
    }
    jobs.finish();
  }

  void place(std::size_t known, std::optional<Item> item) {
    const KnownFile& file = known_[known];
    if (!item) {
      intake_.vanished[known] = "";
    } else if (const auto parameters = source_.parameters_at(item->path)) {
      also_found_.push_back(item->path);
      add(std::move(*item), *parameters, known);
    } else if (item->path == file.path) {
      add(std::move(*item), file.parameters, known);
    } else {
      intake_.vanished[known] = item->path;
    }
  }

  // A link to a share that is not mounted looks like a folder that was deleted.
  void find_broken_link() {
    std::set<std::string> examined;
    for (const auto& [known, new_path] : intake_.vanished) {
      if (known_[known].state == FileState::retained) continue;
      for (std::string path = known_[known].path; !path.empty() && examined.insert(path).second;
           path = parent_path(path)) {
        if (source_.is_broken_link(path)) intake_.broken_link = path;
      }
    }
  }

  [[noreturn]] void fail_without_files(Findings findings) const {
    for (const auto& [known, new_path] : intake_.vanished) {
      if (new_path.empty()) continue;
      findings.front().message += fmt::format(" {} has moved to {}.", known_[known].path, new_path);
      findings.front().remedy = "Move it back, or change the datasource's path.";
      break;
    }
    throw Error(Failure::failed, std::move(findings));
  }

  void report_missing() {
    intake_.missing = source_.missing(also_found_);
    note_submissions(work_, intake_);
    std::optional<Finding> finding = work_.report.submissions.and_then(&SubmissionGrid::missing);
    if (!finding) return;
    if (!work_.settings.refuse_missing_files) return work_.add(std::move(*finding));
    finding->severity = Severity::error;
    throw Error(Failure::failed, std::move(*finding));
  }

  const Work& work_;
  TableSource& source_;
  const std::vector<KnownFile>& known_;
  std::vector<std::string> also_found_;  // By their IDs, though the listing lacked them.
  std::vector<bool> is_found_;
  std::set<std::string> paths_;
  Intake intake_;
};

}  // namespace

std::set<std::size_t> Intake::known_found() const {
  std::set<std::size_t> found;
  for (const FoundFile& file : files) {
    if (file.known) found.insert(*file.known);
  }
  return found;
}

std::vector<const KnownFile*> retained_files(const Work& work, const Intake& intake) {
  if (!work.keeps_old_rows()) return {};
  const std::set<std::size_t> found = intake.known_found();
  std::vector<const KnownFile*> retained;
  for (std::size_t i = 0; i < work.previous.files.size(); ++i) {
    if (!found.contains(i) && work.previous.files[i].reading) retained.push_back(&work.previous.files[i]);
  }
  return retained;
}

std::optional<Reading> last_reading(const Work& work, const FoundFile& file) {
  return file.known ? work.previous.files[*file.known].reading : std::nullopt;
}

void note_submissions(const Work& work, const Intake& intake) {
  if (work.settings.variables.empty()) return;
  using enum Submission::State;
  std::vector<Submission> all;
  for (const FoundFile& file : intake.files) {
    Submission& submission = all.emplace_back(file.parameters, received, file.item.path, file.item.modified_at);
    if (file.outcome != FoundFile::Outcome::broken && file.outcome != FoundFile::Outcome::deferred) continue;
    submission.state = file.outcome == FoundFile::Outcome::deferred || last_reading(work, file) ? stale : refused;
    submission.finding = file.warning;
    submission.finding->place.file = file.item.path;
  }
  for (const KnownFile* file : retained_files(work, intake)) {
    all.push_back({file->parameters, received, file->path, file->reading->modified_at});
  }
  for (const MissingFile& file : intake.missing) all.push_back({file.parameters, missing, file.path});
  work.report.submissions.emplace(work.settings.variables, std::move(all));
  if (work.settings.takes_values_from_names) work.report.submissions->add_expected();
}

Intake find_files(const Work& work, TableSource& source) {
  const std::string_view activity = source.traits().activity;
  work.show(activity.empty() ? "listing files" : std::string(activity));
  return FileFinder(work, source).find();
}

}  // namespace sheaf
