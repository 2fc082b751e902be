#include "refresh/keyed_merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "refresh/row_hashes.h"

namespace sheaf {
namespace {

void each_key(const Work& work, const std::vector<KnownFile>& files, const PlannedPart& planned, const TakeRow& take) {
  hash_rows(work.settings, files[planned.stored.file], planned, false, work.request.effort.stop, take);
}

void each_row(const Work& work, const std::vector<KnownFile>& files, const PlannedPart& planned, const TakeRow& take) {
  hash_rows(work.settings, files[planned.stored.file], planned, true, work.request.effort.stop, take);
}

// Leaves out those of the part's kept rows that `goes` marks, or with `invert` all the others.
void leave_out(PlannedPart& planned, const std::vector<bool>& goes, bool invert = false) {
  planned.kept.resize(planned.stored.part.rows.size(), true);
  auto next = goes.begin();
  for (auto&& kept : planned.kept) kept = kept && *next++ == invert;
}

// Takes out of `parts` the rows that `is_replaced`, and the parts that this empties. Each file remembers which rows
// of its last reading it lost.
void drop_rows(const Work& work, std::vector<KnownFile>& files, std::vector<PlannedPart>& parts,
               const std::function<bool(const PlannedPart&)>& may_lose,
               const std::function<bool(const PlannedPart&, KeyHash)>& is_replaced) {
  std::map<std::size_t, ReplacedRowsCollector> lost;
  std::vector<PlannedPart> left;
  for (PlannedPart& planned : parts) {
    std::vector<bool> goes;
    if (const auto common = common_key(work.settings, files[planned.stored.file], planned)) {
      if (is_replaced(planned, *common)) continue;
    } else if (may_lose(planned)) {
      each_key(work, files, planned, [&](const HashedRow& row) { goes.push_back(is_replaced(planned, row.key)); });
    }
    if (std::ranges::contains(goes, true)) {
      if (planned.stored.latest) {
        PlannedPart going = planned;
        leave_out(going, goes, true);
        ReplacedRowsCollector& collector = lost[planned.stored.file];
        const std::uint64_t columns = names_hash(planned.part_columns());
        each_row(work, files, going, [&](const HashedRow& row) { collector.add(row, columns); });
      }
      leave_out(planned, goes);
      if (planned.rows() == 0) continue;
    }
    left.push_back(std::move(planned));
  }
  parts = std::move(left);
  for (const auto& [file, collector] : lost) collector.add_to(files[file].replaced);
}

// The rows of one key in an edited file.
struct KeyGroup {
  std::uint64_t sum = 0;
  bool is_contested = false;  // Another file has the key in the table.
};
using KeyGroups = std::map<KeyHash, KeyGroup>;

// Whether the hashes in `replaced` were made of the same columns, read by the same rules, as these parts.
bool is_comparable(const Work& work, const EditedFile& edited, const std::vector<PlannedPart>& arrivals) {
  const ReplacedRows& replaced = edited.before->replaced;
  std::vector<std::string> changed = settings_changed_for(work, *edited.before);
  std::erase_if(changed, [](const std::string& name) { return name == "rename" || name == "column_types"; });
  return changed.empty() && replaced.rows == edited.rows_replaced && work.previous.keys == work.settings.keys &&
         std::ranges::any_of(arrivals, [&](const PlannedPart& planned) {
           return planned.stored.file == edited.file && names_hash(planned.part_columns()) == replaced.columns;
         });
}

// Leaves in `groups` the keys whose rows are as they were when another file replaced them.
void keep_untouched(const Work& work, const EditedFile& edited, const std::string& path,
                    const std::vector<PlannedPart>& arrivals, KeyGroups& groups) {
  std::erase_if(groups, [](const auto& group) { return !group.second.is_contested; });
  const ReplacedRows& replaced = edited.before->replaced;
  std::uint64_t sum = 0;
  for (const auto& [key, group] : groups) sum += group.sum;
  if (groups.empty() || sum == replaced.sum) return;
  if (!replaced.groups.empty() && is_comparable(work, edited, arrivals)) {
    std::erase_if(groups,
                  [&](const auto& group) { return !std::ranges::binary_search(replaced.groups, group.second.sum); });
    return;
  }
  work.refuse_unless_accepted(
      make_error("keys_in_doubt",
                 fmt::format("this file has changed, and has {} that other files have brought since. Sheaf cannot tell "
                             "which of those rows were edited and which are out of date.",
                             count_of(std::ssize(groups), "key")),
                 "If all its rows are up to date, accept them. If not, first correct or remove those that are not.",
                 {.file = path}, std::ssize(groups))
          .with_fix("Always let a changed file win", {{"accept_findings", {"keys_in_doubt"}}}),
      "Its rows are up to date");
  groups.clear();
}

struct ArrivingKey {
  KeyHash key;
  std::uint32_t turn = 0;  // Of its file: the highest has the key.

  auto operator<=>(const ArrivingKey&) const = default;
};

// For each file among `arrivals`, from 1.
std::map<std::size_t, std::uint32_t> turns_of(const std::vector<PlannedPart>& arrivals) {
  std::set<std::pair<Micros, std::size_t>> order;
  for (const PlannedPart& planned : arrivals) order.emplace(planned.stored.modified_at, planned.stored.file);
  std::map<std::size_t, std::uint32_t> turns;
  for (const auto& [modified_at, file] : order) turns.emplace(file, turns.size() + 1);
  return turns;
}

std::int64_t count_rows(const std::vector<PlannedPart>& parts) {
  std::int64_t rows = 0;
  for (const PlannedPart& planned : parts) rows += planned.rows();
  return rows;
}

}  // namespace

void hold_back_replaced_rows(const Work& work, Plan& plan, const std::vector<EditedFile>& edited,
                             std::vector<PlannedPart>& arrivals) {
  if (edited.empty() || !work.settings.has_data_key() || work.settings.is_keyed_by_file()) return;
  std::map<std::size_t, KeyGroups> groups;
  for (const EditedFile& each : edited) groups[each.file];
  for (const PlannedPart& planned : arrivals) {
    const auto own = groups.find(planned.stored.file);
    if (own == groups.end()) continue;
    each_row(work, plan.files, planned, [&](const HashedRow& row) { own->second[row.key].sum += row.values; });
  }
  for (const PlannedPart& planned : plan.parts) {
    each_key(work, plan.files, planned, [&](const HashedRow& row) {
      for (auto& [file, own] : groups) {
        if (const auto group = own.find(row.key); group != own.end() && file != planned.stored.file) {
          group->second.is_contested = true;
        }
      }
    });
  }
  for (const EditedFile& each : edited) {
    const std::string& path = plan.files[each.file].path;
    keep_untouched(work, each, path, arrivals, groups[each.file]);
    const std::int64_t held = std::ssize(groups[each.file]);
    if (held == 0) continue;
    work.add(
        make_notice("keys_stay_replaced",
                    fmt::format("the edit did not touch {} that other files have brought since, so their rows stay.",
                                count_of(held, "key")),
                    "To bring such a row back, change it, or put it in a new file.", {.file = path}, held));
  }
  drop_rows(
      work, plan.files, arrivals, [&](const PlannedPart& planned) { return groups.contains(planned.stored.file); },
      [&](const PlannedPart& planned, KeyHash key) { return groups[planned.stored.file].contains(key); });
}

bool merge_by_key(const Work& work, Plan& plan, std::vector<PlannedPart> arrivals) {
  if (arrivals.empty()) return false;
  const bool by_file = work.settings.is_keyed_by_file();
  if (by_file && plan.parts.empty()) {
    plan.parts = std::move(arrivals);
    return false;
  }
  work.show("comparing keys");
  const std::map<std::size_t, std::uint32_t> turns = turns_of(arrivals);
  std::vector<ArrivingKey> keys;
  bool is_odd = false;
  for (const PlannedPart& planned : arrivals) {
    const std::uint32_t turn = turns.at(planned.stored.file);
    // An emptied file still brings the key that all its rows would have.
    if (const auto common = common_key(work.settings, plan.files[planned.stored.file], planned)) {
      keys.push_back({*common, turn});
      continue;
    }
    each_key(work, plan.files, planned, [&](const HashedRow& row) {
      keys.push_back({row.key, turn});
      is_odd = is_odd || row.is_blank;
    });
  }
  std::ranges::sort(keys);
  is_odd = is_odd || std::ranges::adjacent_find(keys) != keys.end();
  const auto last_turn = [&](KeyHash key) -> std::uint32_t {
    const auto after = std::ranges::upper_bound(keys, key, {}, &ArrivingKey::key);
    return after != keys.begin() && std::prev(after)->key == key ? std::prev(after)->turn : 0;
  };
  drop_rows(
      work, plan.files, plan.parts,
      [&](const PlannedPart& planned) { return !by_file || turns.contains(planned.stored.file); },
      [&](const PlannedPart& /*planned*/, KeyHash key) { return last_turn(key) != 0; });
  const auto is_shared = [](const ArrivingKey& one, const ArrivingKey& next) {
    return one.key == next.key && one.turn != next.turn;
  };
  if (std::ranges::adjacent_find(keys, is_shared) != keys.end()) {
    const std::int64_t rows_read = count_rows(arrivals);
    drop_rows(
        work, plan.files, arrivals, [](const PlannedPart& /*planned*/) { return true; },
        [&](const PlannedPart& planned, KeyHash key) { return last_turn(key) > turns.at(planned.stored.file); });
    const std::int64_t rows = rows_read - count_rows(arrivals);
    work.add(make_notice("keys_in_several_files",
                         fmt::format("new files bring the same keys, so the table leaves out {} of the older ones.",
                                     count_of(rows, "row")),
                         "The file that was modified last has the key. To keep the rows of all, add _file to keys.", {},
                         rows));
  }
  plan.parts.append_range(std::move(arrivals));
  return is_odd;
}

Findings check_keys(const Work& work, const std::vector<KnownFile>& files, const std::vector<PlannedPart>& parts) {
  if (!work.settings.has_data_key() || work.settings.is_keyed_by_file()) return {};
  const auto place_of = [&](const PlannedPart& planned) {
    return Place{planned.stored.part.path_in(files[planned.stored.file].path), planned.stored.part.sheet};
  };
  Findings findings;
  std::vector<KeyHash> keys;
  for (const PlannedPart& planned : parts) {
    std::int64_t blanks = 0;
    std::uint32_t first = 0;
    each_key(work, files, planned, [&](const HashedRow& row) {
      if (!row.is_blank) return keys.push_back(row.key);
      if (blanks++ == 0) first = row.number;
    });
    if (blanks == 0) continue;
    findings.push_back(make_warning("blank_keys",
                                    fmt::format("the key is blank on {}, first in row {}. No other file can replace "
                                                "such a row.",
                                                count_of(blanks, "row"), first),
                                    "Fill in the key, then have the datasource forget the file and refresh.",
                                    place_of(planned), blanks));
  }
  std::ranges::sort(keys);
  std::vector<KeyHash> repeated;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    if (keys[i] == keys[i - 1] && (repeated.empty() || repeated.back() != keys[i])) repeated.push_back(keys[i]);
  }
  for (const PlannedPart& planned : parts) {
    if (repeated.empty()) break;
    std::uint32_t first = 0;
    each_key(work, files, planned, [&](const HashedRow& row) {
      if (first == 0 && std::ranges::binary_search(repeated, row.key)) first = row.number;
    });
    if (first == 0) continue;
    findings.push_back(
        make_warning(
            "repeated_keys",
            fmt::format("the table has {} on more than one row, first in row {} here. All those rows are kept.",
                        count_of(std::ssize(repeated), "key"), first),
            "If a key should stand for one row, remove the repeats or add a column to keys.", place_of(planned),
            std::ssize(repeated))
            .with_fix("A key may have several rows", {{"accept_findings", {"repeated_keys"}}}));
    break;
  }
  return findings;
}

}  // namespace sheaf
