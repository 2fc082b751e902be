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

void keep_shared_columns(Piece& left, Piece& right) {
  const auto source_key = [](const PieceColumn& each) { return fold_case(each.column.source_name); };
  for (const auto& [own, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    std::erase_if(own->columns, [&](const PieceColumn& each) {
      return !std::ranges::contains(other->columns, source_key(each), source_key);
    });
  }
}

class AppendPlanner {
 public:
  AppendPlanner(const Work& work, const Intake& intake)
      : work_(work), intake_(intake), known_(work.previous.files), fates_(known_.size()) {}

  Plan plan() {
    for (const Slice& slice : work_.previous.slices) {
      if (!slice.latest || slice.part.rows.size() == 0) continue;
      fates_[slice.file].latest_rows += slice.part.rows.size();
      fates_[slice.file].latest_slices[slice.part.sheet].push_back(&slice);
    }
    for (const Sighting& file : intake_.files) add_sighted(file);
    add_unsighted();
    for (const Slice& slice : work_.previous.slices) add_old(slice);
    if (work_.replaces_by_key()) {
      replace_by_key();
    } else {
      plan_.pieces.append_range(std::move(arrivals_));
    }
    refuse_unless_followed();
    return std::move(plan_);
  }

 private:
  // A sheet that was read again, and whose first rows take the place of those that the table has from it.
  struct Reread {
    const Piece* piece = nullptr;
    std::int64_t rows_placed = 0;
  };

  // What becomes of a file of the previous manifest.
  struct Fate {
    std::size_t file = 0;  // In the plan.
    const Sighting* sighting = nullptr;
    std::int64_t latest_rows = 0;
    std::map<std::string, std::vector<const Slice*>> latest_slices;  // By sheet.
    std::map<std::string, Reread> reread;                            // By the sheet's name in those.
    bool has_new_content = false;
    bool is_displaced = false;     // Another file has been renamed to its path.
    bool lacks_parameter = false;  // It is retained, and has no value for a variable that is new or of a new type.
    bool is_read_anew = false;  // Its rows have been replaced by those that changed settings make of the same content.
  };

  void add_sighted(const Sighting& file) {
    const std::size_t index = plan_.files.size();
    KnownFile& next = plan_.files.emplace_back(remember(work_, file));
    const KnownFile* known = file.known ? &known_[*file.known] : nullptr;
    const bool is_new = file.outcome == Sighting::Outcome::read && !has_applied_content(work_, file);
    if (known) {
      fates_[*file.known].file = index;
      fates_[*file.known].sighting = &file;
      fates_[*file.known].has_new_content = is_new;
      // As a range of dates moves on, another of its values may come to match the file first.
      if (!is_new && known->path == next.path && same_variables(known->parameters, next.parameters)) {
        next.parameters = known->parameters;
      }
    }
    if (!is_new) return known ? keep_applied(file, next) : void();
    if (known && known->reading && fates_[*file.known].latest_rows < known->reading->rows) {
      edited_.push_back({index, known, known->reading->rows - fates_[*file.known].latest_rows});
    }
    for (const Piece& piece : file.pieces) {
      const std::int64_t applied = known && !work_.replaces_by_key() ? rows_applied(file, piece) : 0;
      if (applied > 0 && applied >= piece.rows()) continue;
      arrivals_.emplace_back(piece.part_of(applied, piece.rows())).slice.file = index;
    }
  }

  // For a file whose content the table has already.
  void keep_applied(const Sighting& file, KnownFile& next) {
    const KnownFile& known = known_[*file.known];
    Fate& fate = fates_[*file.known];
    const bool has_same_bytes = known.reading && known.reading->content == file.reading.content;
    next.replaced = file.replaced.rows > 0 && has_same_bytes ? file.replaced : known.replaced;
    // Under new settings, the rows that a growing file brought in several runs each stay in their place.
    const bool has_same_shape = std::ranges::all_of(
        file.pieces, [&](const Piece& piece) { return rows_in(fate, piece.slice.part.sheet) == piece.rows(); });
    if (!has_same_shape || fate.latest_rows != file.reading.rows || fate.latest_rows != known.reading->rows) return;
    for (const Piece& piece : file.pieces) {
      if (piece.rows() > 0) fate.reread[piece.slice.part.sheet] = {&piece};
    }
  }

  static std::int64_t rows_in(const Fate& fate, const std::string& sheet) {
    std::int64_t rows = 0;
    if (!fate.latest_slices.contains(sheet)) return 0;
    for (const Slice* slice : fate.latest_slices.at(sheet)) rows += slice->part.rows.size();
    return rows;
  }

  // How many rows at the start of a changed sheet the table has already: all that the sheet had, or none.
  std::int64_t rows_applied(const Sighting& file, const Piece& fresh) {
    Fate& fate = fates_[*file.known];
    // A file's only sheet is the same sheet under any name.
    const bool is_only = file.pieces.size() == 1 && fate.latest_slices.size() == 1;
    const std::string sheet = is_only ? fate.latest_slices.begin()->first : fresh.slice.part.sheet;
    const std::int64_t rows = rows_in(fate, sheet);
    if (rows == 0 || !(file.has_grown || starts_with(file, fresh, fate.latest_slices[sheet]))) return 0;
    fate.reread[sheet] = {&fresh};
    return rows;
  }

  bool starts_with(const Sighting& file, const Piece& fresh, const std::vector<const Slice*>& slices) const {
    const std::stop_token& stop = work_.request.effort.stop;
    const bool has_new_settings = !settings_changed_for(work_, known_[*file.known]).empty();
    std::int64_t offset = 0;
    for (const Slice* slice : slices) {
      Piece old(*slice, work_.snapshot);
      Piece now = fresh.part_of(offset, old.rows());
      offset += old.rows();
      // `columns` may have let others in or left some out.
      if (has_new_settings) keep_shared_columns(old, now);
      if (value_hashes(old, stop) != value_hashes(now, stop)) return false;
    }
    return true;
  }

  void add_unsighted() {
    std::unordered_map<std::string_view, std::size_t> sighted_at;
    for (std::size_t i = 0; i < intake_.files.size(); ++i) sighted_at[intake_.files[i].item.path] = i;
    for (std::size_t i = 0; i < known_.size(); ++i) {
      Fate& fate = fates_[i];
      if (fate.sighting) continue;
      if (const auto successor = sighted_at.find(known_[i].path); successor != sighted_at.end()) {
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

  void add_old(const Slice& slice) {
    Fate& fate = fates_[slice.file];
    const KnownFile& known = known_[slice.file];
    if (const auto reread = fate.reread.find(slice.part.sheet); slice.latest && reread != fate.reread.end()) {
      auto& [fresh, rows_placed] = reread->second;
      Piece piece = fresh->part_of(rows_placed, slice.part.rows.size());
      rows_placed += piece.rows();
      piece.slice.file = fate.file;
      piece.slice.modified_at = slice.modified_at;
      if (piece.rows() > 0) plan_.pieces.push_back(std::move(piece));
      return;
    }
    const bool is_latest = slice.latest && !fate.has_new_content && !fate.is_displaced;
    if (!is_latest && slice.part.rows.size() == 0) return;
    const bool was_read = is_latest && fate.sighting && fate.sighting->outcome == Sighting::Outcome::read;
    const bool is_confirmed =
        was_read && !known.reading->rules.empty() && fate.sighting->reading.digest == known.reading->digest;
    if (was_read && !is_confirmed && add_read_anew(slice, fate)) return;

    Piece& piece = plan_.pieces.emplace_back(slice, work_.snapshot);
    piece.slice.file = fate.file;
    piece.slice.latest = is_latest;
    if (!is_latest) piece.slice.part.findings.clear();
    std::vector<std::string> changed = settings_changed_for(work_, known);
    if (fate.lacks_parameter) changed.emplace_back("variables");
    if (is_confirmed || changed.empty()) return;
    if (!follow_settings(piece, work_.settings.reading.for_file(plan_.path_of(piece)))) {
      fail("kept_rows_do_not_fit", "rename gives one name to two columns of the rows kept from this file.",
           "Change rename, or drop those rows with `sheaf datasource forget`.", {.file = plan_.path_of(piece)});
    }
    if (is_latest && piece.is_altered()) plan_.files[fate.file].reading->rules.clear();
    if (changed == std::vector<std::string>{"rename"}) return;
    unfollowed_.insert(slice.first_row);
    changed_settings_ = changed;
  }

  // The same content under other settings takes the place of its old rows. Rows that later files have replaced must
  // not come back, so those are told by their numbers, which needs a reading with no more rows than before.
  bool add_read_anew(const Slice& slice, Fate& fate) {
    const std::vector<Piece>& fresh = fate.sighting->pieces;
    const auto add = [&](const Piece& piece) -> Piece& {
      Piece& added = plan_.pieces.emplace_back(piece);
      added.slice.file = fate.file;
      added.slice.modified_at = slice.modified_at;
      return added;
    };
    const std::int64_t rows_applied = known_[slice.file].reading->rows;
    if (fate.latest_rows == rows_applied) {
      if (!std::exchange(fate.is_read_anew, true)) std::ranges::for_each(fresh, add);
      return true;
    }
    const auto same_sheet =
        std::ranges::find_if(fresh, [&](const Piece& piece) { return piece.slice.part.sheet == slice.part.sheet; });
    const std::int64_t rows_left_out = rows_applied - fate.sighting->reading.rows;
    if (same_sheet == fresh.end() || rows_left_out < 0) return false;
    std::vector<bool> kept = surviving_rows(same_sheet->slice.part.rows, slice.part.rows);
    if (slice.part.rows.size() - std::ranges::count(kept, true) > rows_left_out) return false;
    add(*same_sheet).kept = std::move(kept);
    return true;
  }

  void replace_by_key() {
    if (work_.settings.has_key("_file")) replace_displaced();
    hold_back_replaced_rows(work_, plan_, edited_, arrivals_);
    const bool has_changed = !arrivals_.empty() || work_.previous.rules != work_.settings.reading.common.fingerprint ||
                             std::ranges::any_of(intake_.files, [&](const Sighting& file) {
                               return file.known && known_[*file.known].path != file.item.path;
                             });
    const bool has_new_keys = work_.snapshot && work_.previous.keys != work_.settings.keys;
    const bool has_odd_keys = merge_by_key(work_, plan_, std::move(arrivals_));
    plan_.key_findings = work_.previous.key_findings;
    if (has_odd_keys || has_new_keys || (has_changed && !plan_.key_findings.empty())) {
      plan_.key_findings = check_keys(work_, plan_.files, plan_.pieces);
    }
  }

  // Renaming a file over another brings that path's key again. The renamed rows then arrive as new ones would.
  void replace_displaced() {
    std::set<std::size_t> successors;
    for (const Fate& fate : fates_) {
      if (fate.is_displaced) successors.insert(fate.file);
    }
    std::vector<Piece> renamed;
    std::erase_if(plan_.pieces, [&](const Piece& piece) {
      if (!piece.slice.latest || !successors.contains(piece.slice.file)) return false;
      renamed.push_back(piece);
      return true;
    });
    merge_by_key(work_, plan_, std::move(renamed));
  }

  void refuse_unless_followed() const {
    std::int64_t rows = 0;
    std::vector<std::string> paths;
    for (const Piece& piece : plan_.pieces) {
      if (piece.table != work_.snapshot || piece.rows() == 0 || !unfollowed_.contains(piece.slice.first_row)) continue;
      rows += piece.rows();
      if (paths.empty() || paths.back() != plan_.path_of(piece)) paths.push_back(plan_.path_of(piece));
    }
    if (rows == 0 || work_.request.accept) return;
    throw Error(Failure::refused,
                make_error("settings_need_accept",
                           fmt::format("{} changed, and {} kept from {} cannot be read again to follow that.",
                                       list_some(changed_settings_), count_of(rows, "row"), list_some(paths)),
                           "Run `sheaf refresh --accept` to go on: those rows then follow rename, columns and "
                           "column_types, and otherwise stay as they are. Or undo the change.",
                           {}, rows));
  }

  const Work& work_;
  const Intake& intake_;
  const std::vector<KnownFile>& known_;
  std::vector<Fate> fates_;
  Plan plan_;
  std::vector<Piece> arrivals_;
  std::vector<EditedFile> edited_;
  std::set<std::int64_t> unfollowed_;  // The first rows of the old slices that changed settings cannot reach.
  std::vector<std::string> changed_settings_;
};

}  // namespace

Plan plan_append(const Work& work, const Intake& intake) { return AppendPlanner(work, intake).plan(); }

}  // namespace sheaf
