// Matches the path, and tells which of the files the previous manifest knows.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/glob.h"
#include "base/ordered_jobs.h"
#include "base/text.h"
#include "refresh/intake.h"
#include "connectors/files/match.h"
#include "connectors/files/path_template.h"
#include "store/uploaded_file.h"

namespace sheaf {
namespace {

std::vector<Expansion> expansions_of(const Work& work, FileStore& store) {
  if (is_upload(work.datasource)) return {{literal_pattern(store.list({}, work.request.effort.stop).front().path)}};
  return expand_path(work.datasource.settings, work.now(), work.datasource.last_refresh);
}

class FileFinder {
 public:
  FileFinder(const Work& work, FileStore& store)
      : work_(work),
        store_(store),
        known_(work.previous.files),
        expansions_(expansions_of(work, store)),
        is_found_(known_.size()) {}

  Intake find() {
    for (const Expansion& expansion : expansions_) work_.report.expansions.push_back(plain_text(expansion.pattern));
    Matches matches = match(expansions_);
    unmatched_ = std::move(matches.unmatched);
    for (MatchedFile& file : matches.files) add(std::move(file.item), expansions_[file.pattern].parameters);
    catch_up();
    recognise(&KnownFile::id, &Item::id);
    look_up_missing();
    // A file that was deleted and uploaded again has a new ID.
    recognise(&KnownFile::path, &Item::path);
    if (intake_.files.empty()) fail_without_files(std::move(matches.findings));
    std::ranges::sort(intake_.files, [](const FoundFile& left, const FoundFile& right) {
      return path_less(left.item.path, right.item.path);
    });
    work_.report.run.files.matched = std::ssize(intake_.files);
    report_unmatched();
    find_broken_link();
    return std::move(intake_);
  }

 private:
  void add(Item item, const std::vector<Parameter>& parameters, std::optional<std::size_t> known = std::nullopt) {
    if (!paths_.insert(item.path).second) return;
    if (known) is_found_[*known] = true;
    intake_.files.push_back({.item = std::move(item), .parameters = parameters, .known = known});
  }

  // An append mode also takes what is new or changed in the periods that the path has moved past since the last
  // successful run. Files there that it already has stay as they are, retained.
  void catch_up() {
    const std::optional<Micros> last_refresh = work_.datasource.last_refresh;
    if (!work_.keeps_old_rows() || !last_refresh) return;
    const std::vector<Expansion> missed = missed_expansions(work_.datasource.settings, work_.now(), *last_refresh);
    if (missed.empty()) return;
    std::set<std::pair<std::string_view, std::string_view>> applied;
    for (const KnownFile& file : known_) {
      if (file.reading && file.state != FileState::stale) applied.emplace(file.path, file.reading->tag);
    }
    std::vector<std::string> late;
    for (MatchedFile& file : match(missed).files) {
      if (paths_.contains(file.item.path) || applied.contains({file.item.path, file.item.tag})) continue;
      late.push_back(file.item.path);
      add(std::move(file.item), missed[file.pattern].parameters);
    }
    if (late.empty()) return;
    work_.add(make_notice("caught_up",
                          fmt::format("the path has moved past {} since the last successful run, so this run takes {}.",
                                      count_of(std::ssize(late), "new or changed file"), list_some(late)),
                          "Nothing needs doing.", {}, std::ssize(late)));
  }

  Matches match(const std::vector<Expansion>& expansions) const {
    std::vector<std::string> patterns;
    patterns.reserve(expansions.size());
    for (const Expansion& expansion : expansions) patterns.push_back(expansion.pattern);
    return match_files(store_, patterns, work_.settings.reading, work_.request.effort.stop);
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

  const Expansion* expansion_for(const std::string& path) const {
    const auto found = std::ranges::find_if(expansions_, [&](const Expansion& expansion) {
      return pattern_takes(expansion.pattern, path, work_.settings.reading);
    });
    return found == expansions_.end() ? nullptr : &*found;
  }

  // A deferred or broken file is owed a reading, also once the dates of the path have moved past it.
  bool is_owed(const KnownFile& file) const {
    return file.state == FileState::stale && work_.keeps_old_rows() && work_.has_same_source() &&
           !work_.settings.reading.excludes(file.path);
  }

  // A listing can miss a file that exists, when another is written between two of its pages.
  void look_up_missing() {
    using Lookup = std::pair<std::size_t, std::optional<Item>>;
    OrderedJobs<Lookup> jobs(store_.concurrency(),
                             [&](Lookup lookup) { place(lookup.first, std::move(lookup.second)); });
    for (std::size_t i = 0; i < known_.size(); ++i) {
      const KnownFile& file = known_[i];
      if (is_found_[i] || file.foreign || !(is_owed(file) || expansion_for(file.path))) continue;
      if (file.vanished) {
        intake_.vanished[i] = file.moved_to;
      } else {
        jobs.submit([this, i] { return Lookup(i, store_.describe(known_[i].id, work_.request.effort.stop)); });
      }
    }
    jobs.finish();
  }

  void place(std::size_t known, std::optional<Item> item) {
    const KnownFile& file = known_[known];
    if (!item || item->is_folder) {
      intake_.vanished[known] = "";
    } else if (const Expansion* expansion = expansion_for(item->path)) {
      std::erase(unmatched_, static_cast<std::size_t>(expansion - expansions_.data()));
      add(std::move(*item), expansion->parameters, known);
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
        if (store_.is_broken_link(path, work_.request.effort.stop)) intake_.broken_link = path;
      }
    }
  }

  [[noreturn]] void fail_without_files(Findings findings) const {
    for (const auto& [known, new_path] : intake_.vanished) {
      if (new_path.empty()) continue;
      findings.front().message += fmt::format(" {} has moved to {}.", known_[known].path, new_path);
      findings.front().remedy = "Move it back, or change the datasource's path with --repoint.";
      break;
    }
    throw Error(Failure::failed, std::move(findings));
  }

  void report_unmatched() const {
    std::vector<std::string> labels;
    for (const std::size_t index : unmatched_) {
      if (!expansions_[index].label.empty()) labels.push_back(expansions_[index].label);
    }
    if (labels.empty()) return;
    Finding finding = make_warning("missing_files", fmt::format("there is no file for {}.", join(labels, "; ")),
                                   fmt::format("Add what is missing, such as {}, or change variables.",
                                               work_.report.expansions[unmatched_.front()]),
                                   {}, std::ssize(labels));
    if (!work_.settings.refuse_missing_files) return work_.add(std::move(finding));
    finding.severity = Severity::error;
    throw Error(Failure::failed, std::move(finding));
  }

  const Work& work_;
  FileStore& store_;
  const std::vector<KnownFile>& known_;
  std::vector<Expansion> expansions_;
  std::vector<std::size_t> unmatched_;
  std::vector<bool> is_found_;
  std::set<std::string> paths_;
  Intake intake_;
};

}  // namespace

Intake find_files(const Work& work, FileStore& store) {
  work.show("listing files");
  return FileFinder(work, store).find();
}

}  // namespace sheaf
