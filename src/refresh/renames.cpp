// In an append mode a renamed file must keep its rows, and a new file must add its own. Where the store has no IDs,
// only content and times can tell the two apart.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/text.h"
#include "refresh/intake.h"
#include "refresh/row_hashes.h"

namespace sheaf {
namespace {

// How many rows of each sheet are compared to see whether two files are alike.
constexpr std::int64_t kRowsToCompare = 10'000;

// Files of two months or two depots are two files, however alike.
bool differ_in_variable(const std::vector<Parameter>& left, const std::vector<Parameter>& right) {
  return std::ranges::any_of(left, [&](const Parameter& one) {
    const auto other = std::ranges::find(right, one.variable, &Parameter::variable);
    return other != right.end() && other->type == one.type && *other != one;
  });
}

// For a file with the content that `old` had.
bool may_be_rename(const Work& work, const TableSource& source, const KnownFile& old, const FoundFile& file) {
  // After a change of source, the same files may have been copied to a new place, an archive among them.
  if (old.foreign && file_name(old.path) == file_name(file.item.path)) return true;
  if (old.state == FileState::retained || differ_in_variable(old.parameters, file.parameters)) return false;
  if (!work.has_same_source()) return true;
  return !source.traits().renaming_keeps_time || old.reading.value().modified_at == file.item.modified_at;
}

void match_by_content(const Work& work, TableSource& source, Intake& intake) {
  const std::vector<KnownFile>& known = work.previous.files;
  std::vector<FoundFile*> found_as(known.size());
  std::vector<FoundFile*> changed;
  for (FoundFile& file : intake.files) {
    if (file.known) found_as[*file.known] = &file;
    if (file.outcome != FoundFile::Outcome::unchanged && !has_applied_content(work, file)) changed.push_back(&file);
  }
  std::unordered_multimap<std::string_view, std::size_t> by_content;
  for (std::size_t i = 0; i < known.size(); ++i) {
    const std::optional<Reading>& reading = known[i].reading;
    if (!reading || reading->rows == 0 || (source.traits().has_lasting_ids && !known[i].foreign)) continue;
    by_content.insert({{reading->digest, i}, {reading->content, i}});
  }
  std::vector<bool> is_taken(known.size());
  const auto has_left = [&](std::size_t i) {
    if (found_as[i]) return std::ranges::binary_search(changed, found_as[i]);
    return known[i].foreign || !source.look_up(known[i].id, "");
  };
  for (FoundFile* file : changed) {
    if (file->outcome != FoundFile::Outcome::read) continue;
    std::optional<std::size_t> old_file;
    for (const std::string* digest : {&file->reading.digest, &file->reading.content}) {
      for (auto [at, end] = by_content.equal_range(*digest); at != end; ++at) {
        const std::size_t i = at->second;
        if (is_taken[i] || (old_file && *old_file < i)) continue;
        if (may_be_rename(work, source, known[i], *file) && has_left(i)) old_file = i;
      }
    }
    if (!old_file) continue;
    is_taken[*old_file] = true;
    if (found_as[*old_file] && found_as[*old_file]->known == old_file) found_as[*old_file]->known.reset();
    file->known = old_file;
  }
}

void add_sample(const Work& work, const PlannedPart& planned, std::vector<std::uint64_t>& hashes) {
  hashes.append_range(value_hashes(planned.part_of(0, kRowsToCompare), work.request.effort.stop));
}

// The files that the last run saw and that are gone now, each with a sample of its rows' hashes.
std::map<std::size_t, std::vector<std::uint64_t>> sample_gone_files(const Work& work, const Intake& intake) {
  const std::set<std::size_t> found = intake.known_found();
  std::map<std::size_t, std::vector<std::uint64_t>> samples;
  for (const StoredPart& stored : work.previous.parts) {
    const bool is_gone = intake.vanished.contains(stored.file) && !found.contains(stored.file);
    if (!stored.latest || !is_gone || work.previous.files[stored.file].state == FileState::retained) continue;
    add_sample(work, {stored, work.snapshot}, samples[stored.file]);
  }
  return samples;
}

Finding edited_rename_doubt(const std::string& old_path, const std::string& path) {
  return make_error("possible_rename",
                    fmt::format("this new file has most of the rows of {}, which has just gone. If it is that file, "
                                "renamed and edited, those rows would count twice.",
                                old_path),
                    "If it is the same file, have the datasource forget the old one, or give it its old name for one "
                    "refresh. If it is a new one, accept it.",
                    {.file = path})
      .with_fix("Always take such files as new", {{"accept_findings", {"possible_rename"}}});
}

}  // namespace

void recognise_renames(const Work& work, TableSource& source, Intake& intake) {
  match_by_content(work, source, intake);
  for (FoundFile& file : intake.files) {
    if (!file.known) continue;
    const KnownFile& old = work.previous.files[*file.known];
    if (old.path == file.item.path || file.is_correction) continue;
    // Someone has made next month's file out of last month's. Last month's rows stay last month's.
    if (file.outcome == FoundFile::Outcome::read && !has_applied_content(work, file) &&
        differ_in_variable(old.parameters, file.parameters)) {
      intake.vanished[*file.known] = file.item.path;
      file.known.reset();
      continue;
    }
    work.add(make_notice("file_renamed", fmt::format("this is {} under a new name, so its rows count once.", old.path),
                         "If they are two files, forget this one and refresh: it is then read as new.",
                         {.file = file.item.path}));
  }
}

void refuse_edited_renames(const Work& work, const TableSource& source, const Intake& intake) {
  // With keys that say nothing of the file, the same rows replace themselves.
  const bool adds_rows =
      !work.replaces_by_key() || work.settings.is_keyed_by_file() || work.settings.has_key("_file_name");
  const auto is_new = [](const FoundFile& file) { return !file.known && !file.parts.empty(); };
  if (!adds_rows || source.traits().has_lasting_ids || std::ranges::none_of(intake.files, is_new)) return;
  if (work.accepts(edited_rename_doubt("", ""))) return;
  const auto gone = sample_gone_files(work, intake);
  std::unordered_multimap<std::uint64_t, std::size_t> holders;
  for (const auto& [known, hashes] : gone) {
    for (const std::uint64_t hash : hashes) holders.emplace(hash, known);
  }
  for (const FoundFile& file : intake.files) {
    if (holders.empty() || !is_new(file)) continue;
    std::vector<std::uint64_t> hashes;
    for (const PlannedPart& planned : file.parts) add_sample(work, planned, hashes);
    std::map<std::size_t, std::size_t> shared;
    for (const std::uint64_t hash : std::set(hashes.begin(), hashes.end())) {
      for (auto [at, end] = holders.equal_range(hash); at != end; ++at) ++shared[at->second];
    }
    for (const auto& [known, rows] : shared) {
      const KnownFile& old = work.previous.files[known];
      // Equal rows that were saved anew were not edited: they are another period with the same figures.
      if (2 * rows <= gone.at(known).size() || old.reading.value().same_content(file.reading)) continue;
      if (differ_in_variable(old.parameters, file.parameters)) continue;
      work.refuse_unless_accepted(edited_rename_doubt(old.path, file.item.path), "It is a new file");
    }
  }
}

}  // namespace sheaf
