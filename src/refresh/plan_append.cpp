// The two modes in which the table holds rows that exist nowhere else: the old rows stay in their order, under their
// files' present names, and the rows of new content follow them.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "base/text.h"
#include "refresh/keyed_merge.h"
#include "refresh/plan.h"
#include "refresh/row_hashes.h"

namespace sheaf {
namespace {

bool same_variables(const std::vector<Parameter>& left, const std::vector<Parameter>& right) {
  return std::ranges::equal(left, right, [](const Parameter& one, const Parameter& other) {
    return one.variable == other.variable && one.type == other.type;
  });
}

// Which rows of `fresh` have a number that `old` still has.
std::vector<bool> surviving_rows(const RowNumbers& fresh, const RowNumbers& old) {
  std::vector<bool> kept;
  auto run = old.runs().begin();
  for (const RowNumbers::Run& rows : fresh.runs()) {
    for (std::uint32_t row = rows.first; row < rows.first + rows.count; ++row) {
      while (run != old.runs().end() && run->first + run->count <= row) ++run;
      kept.push_back(run != old.runs().end() && run->first <= row);
    }
  }
  return kept;
}

void keep_shared_columns(PlannedPart& left, PlannedPart& right) {
  const auto source_key = [](const PlannedColumn& each) { return fold_case(each.column.source_name); };
  for (const auto& [own, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    std::erase_if(own->columns, [&](const PlannedColumn& each) {
      return !std::ranges::contains(other->columns, source_key(each), source_key);
    });
  }
}

class AppendPlanner {
 public:
  AppendPlanner(const Work& work, const Intake& intake)
      : work_(work), intake_(intake), known_(work.previous.files), fates_(known_.size()) {}

  Plan plan() {
    for (const StoredPart& stored : work_.previous.parts) {
      if (!stored.latest || stored.part.rows.size() == 0) continue;
      fates_[stored.file].latest_rows += stored.part.rows.size();
      fates_[stored.file].latest_parts[stored.part.key()].push_back(&stored);
    }
    for (const FoundFile& file : intake_.files) add_found(file);
    add_unfound();
    for (const StoredPart& stored : work_.previous.parts) add_old(stored);
    if (work_.replaces_by_key()) {
      replace_by_key();
    } else {
      plan_.parts.append_range(std::move(arrivals_));
    }
    refuse_unless_followed();
    return std::move(plan_);
  }

 private:
  // A sheet that was read again, and whose first rows take the place of those that the table has from it.
  struct Reread {
    const PlannedPart* planned = nullptr;
    std::int64_t rows_placed = 0;
  };

  // What becomes of a file of the previous manifest.
  struct Fate {
    std::size_t file = 0;  // In the plan.
    const FoundFile* found = nullptr;
    std::int64_t latest_rows = 0;
    std::map<std::string, std::vector<const StoredPart*>> latest_parts;  // By Part::key().
    std::map<std::string, Reread> reread;                                // By the keys of those.
    bool has_new_content = false;
    bool is_displaced = false;     // Another file has been renamed to its path.
    bool lacks_parameter = false;  // It is retained, and has no value for a variable that is new or of a new type.
    bool is_read_anew = false;  // Its rows have been replaced by those that changed settings make of the same content.
  };

  void add_found(const FoundFile& file) {
    const std::size_t index = plan_.files.size();
    KnownFile& next = plan_.files.emplace_back(remember(work_, file));
    const KnownFile* known = file.known ? &known_[*file.known] : nullptr;
    const bool is_new = file.outcome == FoundFile::Outcome::read && !has_applied_content(work_, file);
    if (known) {
      fates_[*file.known].file = index;
      fates_[*file.known].found = &file;
      fates_[*file.known].has_new_content = is_new;
      // As a range of dates moves on, another of its values may come to match the file first.
      if (!is_new && known->path == next.path && same_variables(known->parameters, next.parameters)) {
        next.parameters = known->parameters;
      }
    }
    if (!is_new) return known ? keep_applied(file, next) : void();
    if (known && known->reading && !known->is_copy && fates_[*file.known].latest_rows < known->reading->rows) {
      edited_.push_back({index, known, known->reading->rows - fates_[*file.known].latest_rows});
    }
    for (const PlannedPart& planned : file.parts) {
      const std::int64_t applied = known && !work_.replaces_by_key() ? rows_applied(file, planned) : 0;
      if (applied > 0 && applied >= planned.rows()) continue;
      arrivals_.emplace_back(planned.part_of(applied, planned.rows())).stored.file = index;
    }
  }

  // For a file whose content the table has already.
  void keep_applied(const FoundFile& file, KnownFile& next) {
    const KnownFile& known = known_[*file.known];
    Fate& fate = fates_[*file.known];
    const bool has_same_bytes = known.reading && known.reading->content == file.reading.content;
    next.replaced = file.replaced.rows > 0 && has_same_bytes ? file.replaced : known.replaced;
    if (!known.reading) return;
    // Under new settings, the rows that a growing file brought in several runs each stay in their place.
    const bool has_same_shape = std::ranges::all_of(file.parts, [&](const PlannedPart& planned) {
      return rows_in(fate, planned.stored.part.key()) == planned.rows();
    });
    if (!has_same_shape || fate.latest_rows != file.reading.rows || fate.latest_rows != known.reading->rows) return;
    for (const PlannedPart& planned : file.parts) {
      if (planned.rows() > 0) fate.reread[planned.stored.part.key()] = {&planned};
    }
  }

  static std::int64_t rows_in(const Fate& fate, const std::string& sheet) {
    std::int64_t rows = 0;
    if (!fate.latest_parts.contains(sheet)) return 0;
    for (const StoredPart* stored : fate.latest_parts.at(sheet)) rows += stored->part.rows.size();
    return rows;
  }

  // How many rows at the start of a changed sheet the table has already: all that the sheet had, or none.
  std::int64_t rows_applied(const FoundFile& file, const PlannedPart& fresh) {
    Fate& fate = fates_[*file.known];
    // A file's only sheet is the same sheet under any name.
    const bool is_only = file.parts.size() == 1 && fate.latest_parts.size() == 1;
    const std::string sheet = is_only ? fate.latest_parts.begin()->first : fresh.stored.part.key();
    const std::int64_t rows = rows_in(fate, sheet);
    if (rows == 0 || !(file.has_grown || starts_with(file, fresh, fate.latest_parts[sheet]))) return 0;
    fate.reread[sheet] = {&fresh};
    return rows;
  }

  bool starts_with(const FoundFile& file, const PlannedPart& fresh, const std::vector<const StoredPart*>& parts) const {
    const std::stop_token& stop = work_.request.effort.stop;
    const bool has_new_settings = !settings_changed_for(work_, known_[*file.known]).empty();
    std::int64_t offset = 0;
    for (const StoredPart* stored : parts) {
      PlannedPart old(*stored, work_.snapshot);
      PlannedPart now = fresh.part_of(offset, old.rows());
      offset += old.rows();
      // `columns` may have let others in or left some out.
      if (has_new_settings) keep_shared_columns(old, now);
      if (value_hashes(old, stop) != value_hashes(now, stop)) return false;
    }
    return true;
  }

  void add_unfound() {
    std::unordered_map<std::string_view, std::size_t> found_at;
    for (std::size_t i = 0; i < intake_.files.size(); ++i) found_at[intake_.files[i].item.path] = i;
    for (std::size_t i = 0; i < known_.size(); ++i) {
      Fate& fate = fates_[i];
      if (fate.found) continue;
      if (const auto successor = found_at.find(known_[i].path); successor != found_at.end()) {
        fate = {.file = successor->second, .is_displaced = true};
      } else if (known_[i].reading) {
        fate.file = plan_.files.size();
        KnownFile& next = plan_.files.emplace_back(known_[i]);
        next.state = FileState::retained;
        next.breakage.reset();
        fate.lacks_parameter = !follow_variables(next.parameters);
        next.vanished = intake_.vanished.contains(i);
        next.moved_to = next.vanished ? intake_.vanished.at(i) : "";
      }
    }
  }

  // Drops the values that no longer fit their column. False if that, or a new variable, leaves a column null.
  bool follow_variables(std::vector<Parameter>& parameters) const {
    if (intake_.files.empty()) return true;
    bool follows = true;
    for (const Parameter& current : intake_.files.front().parameters) {
      const auto is_misfit = [&](const Parameter& old) {
        return old.variable == current.variable && old.type != current.type;
      };
      if (std::erase_if(parameters, is_misfit) > 0 ||
          !std::ranges::contains(work_.previous.origin_columns, "_param_" + current.variable)) {
        follows = false;
      }
    }
    return follows;
  }

  void add_old(const StoredPart& stored) {
    Fate& fate = fates_[stored.file];
    const KnownFile& known = known_[stored.file];
    if (const auto reread = fate.reread.find(stored.part.key()); stored.latest && reread != fate.reread.end()) {
      auto& [fresh, rows_placed] = reread->second;
      PlannedPart planned = fresh->part_of(rows_placed, stored.part.rows.size());
      rows_placed += planned.rows();
      planned.stored.file = fate.file;
      planned.stored.modified_at = stored.modified_at;
      if (planned.rows() > 0) plan_.parts.push_back(std::move(planned));
      return;
    }
    const bool is_latest = stored.latest && !fate.has_new_content && !fate.is_displaced;
    if (!is_latest && stored.part.rows.size() == 0) return;
    const bool was_read = is_latest && fate.found && fate.found->outcome == FoundFile::Outcome::read;
    const bool is_confirmed =
        was_read && !known.reading->rules.empty() && fate.found->reading.digest == known.reading->digest;
    if (was_read && !is_confirmed && add_read_anew(stored, fate)) return;

    PlannedPart& planned = plan_.parts.emplace_back(stored, work_.snapshot);
    planned.stored.file = fate.file;
    planned.stored.latest = is_latest;
    if (!is_latest) planned.stored.part.findings.clear();
    std::vector<std::string> changed = settings_changed_for(work_, known);
    if (fate.lacks_parameter) changed.emplace_back("variables");
    if (is_confirmed || changed.empty()) return;
    if (!follow_settings(planned, work_.settings.reading.for_file(plan_.path_of(planned)))) {
      fail("kept_rows_do_not_fit", "rename gives one name to two columns of the rows kept from this file.",
           "Change rename, or drop those rows by forgetting the file.", {.file = plan_.path_of(planned)},
           {action_fix("Forget this file", "datasource forget", work_.datasource.name,
                       {{"file", plan_.path_of(planned)}})});
    }
    if (is_latest && planned.is_altered()) plan_.files[fate.file].reading->rules.clear();
    if (changed == std::vector<std::string>{"rename"}) return;
    unfollowed_.insert(stored.first_row);
    changed_settings_ = changed;
  }

  // The same content under other settings takes the place of its old rows. Rows that later files have replaced must
  // not come back, so those are told by their numbers, which needs a reading with no more rows than before.
  bool add_read_anew(const StoredPart& stored, Fate& fate) {
    const std::vector<PlannedPart>& fresh = fate.found->parts;
    const auto add = [&](const PlannedPart& planned) -> PlannedPart& {
      PlannedPart& added = plan_.parts.emplace_back(planned);
      added.stored.file = fate.file;
      added.stored.modified_at = stored.modified_at;
      return added;
    };
    const std::int64_t rows_applied = known_[stored.file].reading->rows;
    if (fate.latest_rows == rows_applied) {
      if (!std::exchange(fate.is_read_anew, true)) std::ranges::for_each(fresh, add);
      return true;
    }
    const auto same_sheet = std::ranges::find_if(
        fresh, [&](const PlannedPart& planned) { return planned.stored.part.key() == stored.part.key(); });
    const std::int64_t rows_left_out = rows_applied - fate.found->reading.rows;
    if (same_sheet == fresh.end() || rows_left_out < 0) return false;
    // A layout that unpivots other columns than before numbers the rows differently.
    if (same_sheet->stored.part.numbers_per_row() != stored.part.numbers_per_row()) return false;
    std::vector<bool> kept = surviving_rows(same_sheet->stored.part.rows, stored.part.rows);
    if (stored.part.rows.size() - std::ranges::count(kept, true) > rows_left_out) return false;
    add(*same_sheet).kept = std::move(kept);
    return true;
  }

  void replace_by_key() {
    if (work_.settings.has_key("_file")) replace_displaced();
    hold_back_replaced_rows(work_, plan_, edited_, arrivals_);
    const bool has_changed = !arrivals_.empty() || work_.previous.rules != work_.settings.reading.common.fingerprint ||
                             std::ranges::any_of(intake_.files, [&](const FoundFile& file) {
                               return file.known && known_[*file.known].path != file.item.path;
                             });
    const bool has_new_keys = work_.snapshot && work_.previous.keys != work_.settings.keys;
    const bool has_odd_keys = merge_by_key(work_, plan_, std::move(arrivals_));
    plan_.key_findings = work_.previous.key_findings;
    if (has_odd_keys || has_new_keys || (has_changed && !plan_.key_findings.empty())) {
      plan_.key_findings = check_keys(work_, plan_.files, plan_.parts);
    }
  }

  // Renaming a file over another brings that path's key again. The renamed rows then arrive as new ones would.
  void replace_displaced() {
    std::set<std::size_t> successors;
    for (const Fate& fate : fates_) {
      if (fate.is_displaced) successors.insert(fate.file);
    }
    std::vector<PlannedPart> renamed;
    std::erase_if(plan_.parts, [&](const PlannedPart& planned) {
      if (!planned.stored.latest || !successors.contains(planned.stored.file)) return false;
      renamed.push_back(planned);
      return true;
    });
    merge_by_key(work_, plan_, std::move(renamed));
  }

  void refuse_unless_followed() const {
    std::int64_t rows = 0;
    std::vector<std::string> paths;
    for (const PlannedPart& planned : plan_.parts) {
      if (planned.table != work_.snapshot || planned.rows() == 0 || !unfollowed_.contains(planned.stored.first_row))
        continue;
      rows += planned.rows();
      if (paths.empty() || paths.back() != plan_.path_of(planned)) paths.push_back(plan_.path_of(planned));
    }
    if (rows == 0 || work_.request.accept) return;
    throw Error(Failure::refused,
                make_error("settings_need_accept",
                           fmt::format("{} changed, and {} kept from {} cannot be read again to follow that.",
                                       list_some(changed_settings_), count_of(rows, "row"), list_some(paths)),
                           "Accept that to go on: those rows then follow rename, columns and "
                           "column_types, and otherwise stay as they are. Or undo the change.",
                           {}, rows)
                    .with_fix(accept_fix()));
  }

  const Work& work_;
  const Intake& intake_;
  const std::vector<KnownFile>& known_;
  std::vector<Fate> fates_;
  Plan plan_;
  std::vector<PlannedPart> arrivals_;
  std::vector<EditedFile> edited_;
  std::set<std::int64_t> unfollowed_;  // The first rows of the old parts that changed settings cannot reach.
  std::vector<std::string> changed_settings_;
};

}  // namespace

Plan plan_append(const Work& work, const Intake& intake) { return AppendPlanner(work, intake).plan(); }

}  // namespace sheaf
