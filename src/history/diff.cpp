#include "history/diff.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "history/compare_rows.h"
#include "store/manifest.h"
#include "store/snapshot.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

Json value_as_json(const arrow::Array& values, ColumnType type) {
  if (values.IsNull(0)) return nullptr;
  std::string text;
  append_value(text, values, type, 0);
  constexpr TypeId kBare[] = {TypeId::int64, TypeId::float64, TypeId::duration, TypeId::boolean};
  return std::ranges::contains(kBare, type.id) ? Json::parse(text) : Json(text);
}

// One of the two versions.
struct DiffSide {
  explicit DiffSide(const Snapshot& snapshot)
      : manifest(snapshot.manifest()),
        table(snapshot.path()),
        identity(manifest.files.size()),
        digests(manifest.files.size()) {
    for (const StoredPart& stored : manifest.parts) digests[stored.file] += stored.part.digest;
  }

  DiffRow row_at(std::int64_t row) const {
    const StoredPart& stored = manifest.part_at(row);
    DiffRow found{stored.part.path_in(manifest.files[stored.file].path), stored.part.sheet,
                  stored.part.sheet_row(row - stored.first_row), Json::object()};
    table.read(row, 1, [&](const std::shared_ptr<arrow::RecordBatch>& batch) {
      for (int i = 0; i < batch->num_columns(); ++i) {
        found.values[manifest.columns[i].name] = value_as_json(*batch->column(i), table.columns()[i].type);
      }
    });
    return found;
  }

  Manifest manifest;
  TableFile table;
  std::vector<std::size_t> identity;  // For each file, a number that it shares with the same file on the other side.
  std::vector<std::string> digests;   // For each file, of all its rows. Empty if the table has nothing of it.
};

// Files are the same by ID, else by path, else by their rows.
std::vector<FileChange> match_versions_of_files(DiffSide& before, DiffSide& after) {
  const std::size_t old_count = before.identity.size();
  for (std::size_t i = 0; i < old_count; ++i) before.identity[i] = i;
  for (std::size_t i = 0; i < after.identity.size(); ++i) after.identity[i] = old_count + i;
  std::vector<bool> is_matched(old_count);
  const auto match_by = [&](const auto& trait) {
    std::multimap<std::string, std::size_t> candidates;
    for (std::size_t i = 0; i < old_count; ++i) {
      if (!is_matched[i] && !before.digests[i].empty()) candidates.emplace(trait(before, i), i);
    }
    for (std::size_t i = 0; i < after.identity.size(); ++i) {
      const auto found = candidates.find(trait(after, i));
      if (after.identity[i] < old_count || after.digests[i].empty() || found == candidates.end()) continue;
      after.identity[i] = found->second;
      is_matched[found->second] = true;
      candidates.erase(found);
    }
  };
  match_by([](const DiffSide& side, std::size_t i) { return side.manifest.files[i].id; });
  match_by([](const DiffSide& side, std::size_t i) { return side.manifest.files[i].path; });
  match_by([](const DiffSide& side, std::size_t i) { return side.digests[i]; });

  using enum FileChange::Kind;
  std::vector<FileChange> changes;
  for (std::size_t i = 0; i < after.identity.size(); ++i) {
    const std::string& path = after.manifest.files[i].path;
    const std::size_t old = after.identity[i];
    if (old >= old_count) {
      if (!after.digests[i].empty()) changes.push_back({added, path});
      continue;
    }
    const std::string old_path = before.manifest.files[old].path == path ? "" : before.manifest.files[old].path;
    const bool is_changed = before.digests[old] != after.digests[i];
    if (is_changed || !old_path.empty()) changes.push_back({is_changed ? changed : renamed, path, old_path});
  }
  for (std::size_t i = 0; i < old_count; ++i) {
    if (!is_matched[i] && !before.digests[i].empty()) changes.push_back({removed, before.manifest.files[i].path});
  }
  std::ranges::stable_sort(changes, path_less, &FileChange::path);
  return changes;
}

// Leaves out the parts that the other side has too: usually all but one file's.
ComparedSnapshot rows_to_compare(const DiffSide& side, const DiffSide& other) {
  const auto signature = [](const DiffSide& owner, const StoredPart& stored) {
    std::string text =
        fmt::format("{} {} {} {}", owner.identity[stored.file], stored.part.member, stored.part.digest,
                    std::ranges::contains(owner.manifest.origin_columns, "_sheet") ? stored.part.sheet : "");
    for (const Parameter& each : owner.manifest.files[stored.file].parameters) {
      text += fmt::format("\n{}={} {}", each.variable, each.text, each.instant);
    }
    return text;
  };
  std::multiset<std::string> theirs;
  for (const StoredPart& stored : other.manifest.parts) theirs.insert(signature(other, stored));
  ComparedSnapshot compared{side.table};
  for (const StoredPart& stored : side.manifest.parts) {
    if (const auto same = theirs.find(signature(side, stored)); same != theirs.end()) {
      theirs.erase(same);
    } else if (stored.part.rows.size() > 0) {
      compared.spans.push_back({stored.first_row, stored.part.rows.size(), side.identity[stored.file]});
    }
  }
  return compared;
}

std::optional<std::size_t> place_of_column(const std::vector<Column>& columns, const std::string& name) {
  const auto found =
      std::ranges::find(columns, fold_case(name), [](const Column& each) { return fold_case(each.name); });
  return found == columns.end() ? std::nullopt : std::optional<std::size_t>(found - columns.begin());
}

Comparison plan_comparison(const DiffSide& before, const DiffSide& after, Definition settings, Findings& findings) {
  Comparison comparison{rows_to_compare(before, after), rows_to_compare(after, before)};
  for (const std::string& key : settings.keys) {
    if (place_of_column(before.manifest.columns, key) && place_of_column(after.manifest.columns, key)) continue;
    findings.push_back(make_warning(
        "missing_key",
        fmt::format("the key {} is not a column of both versions, so rows are compared whole.", in_quotes(key)),
        "Correct keys to see changed cells.", {.column = key}));
  }
  if (!findings.empty()) settings.keys.clear();
  comparison.has_keys = !settings.keys.empty();
  comparison.by_file = !comparison.has_keys || settings.has_key("_file");
  constexpr std::string_view kIncidental[] = {"_file_modified_at", "_file_name", "_file_id", "_row"};
  for (std::size_t i = 0; i < after.manifest.columns.size(); ++i) {
    const std::string& name = after.manifest.columns[i].name;
    const std::optional<std::size_t> old = place_of_column(before.manifest.columns, name);
    const bool is_origin = std::ranges::contains(after.manifest.origin_columns, name);
    const bool is_incidental = name == "_file" || (std::ranges::contains(kIncidental, name) && !settings.has_key(name));
    if (old && !(is_origin && is_incidental)) comparison.columns.push_back({*old, i, settings.has_key(name)});
  }
  return comparison;
}

class DiffCollector {
 public:
  DiffCollector(const DiffSide& before, const DiffSide& after, const Comparison& comparison, std::int64_t most_shown,
                Diff& diff)
      : before_(before), after_(after), comparison_(comparison), most_shown_(most_shown), diff_(diff) {}

  void add(const RowDifference& difference) {
    const std::int64_t cells = std::ranges::count(difference.differs, '1');
    // Among the many rows of one key, two that have little in common are one row gone and another come.
    const bool is_alike =
        difference.is_only_row || cells <= std::max<std::int64_t>(1, std::ssize(difference.differs) / 2);
    if (difference.before && difference.after && is_alike) {
      ++diff_.rows_changed;
      if (diff_.cells_changed < most_shown_)
        changed_.push_back({*difference.before, *difference.after, std::string(difference.differs)});
      diff_.cells_changed += cells;
      return;
    }
    if (difference.before && diff_.rows_removed++ < most_shown_) removed_.push_back(*difference.before);
    if (difference.after && diff_.rows_added++ < most_shown_) added_.push_back(*difference.after);
  }

  void fetch_values() {
    std::ranges::sort(removed_);
    for (const std::int64_t row : removed_) diff_.removed.push_back(before_.row_at(row));
    for (const std::int64_t row : added_) diff_.added.push_back(after_.row_at(row));
    for (const ChangedRow& row : changed_) add_cells(row);
  }

 private:
  struct ChangedRow {
    std::int64_t before;
    std::int64_t after;
    std::string differs;
  };

  void add_cells(const ChangedRow& changed) {
    const DiffRow old_row = before_.row_at(changed.before);
    const DiffRow new_row = after_.row_at(changed.after);
    Json key = comparison_.by_file && !new_row.file.empty() ? Json{{"_file", new_row.file}} : Json::object();
    for (const ComparedColumn& column : comparison_.columns) {
      const std::string& name = after_.manifest.columns[column.after].name;
      if (column.is_key) key[name] = new_row.values[name];
    }
    for (std::size_t i = 0; i < changed.differs.size() && std::ssize(diff_.cells) < most_shown_; ++i) {
      if (changed.differs[i] != '1') continue;
      const std::string& name = after_.manifest.columns[comparison_.columns[i].after].name;
      const std::string& old_name = before_.manifest.columns[comparison_.columns[i].before].name;
      Place place{.file = new_row.file, .sheet = new_row.sheet, .column = name};
      const StoredPart& stored = after_.manifest.part_at(changed.after);
      for (const PartColumn& column : stored.part.columns) {
        if (fold_case(column.name) != fold_case(name)) continue;
        place.cell = column.cell(stored.part.rows.at(changed.after - stored.first_row));
      }
      diff_.cells.push_back({key, std::move(place), old_row.values[old_name], new_row.values[name]});
    }
  }

  const DiffSide& before_;
  const DiffSide& after_;
  const Comparison& comparison_;
  std::int64_t most_shown_;
  Diff& diff_;
  std::vector<std::int64_t> removed_;
  std::vector<std::int64_t> added_;
  std::vector<ChangedRow> changed_;
};

}  // namespace

Diff diff(Home& home, const Datasource& datasource, const DiffRequest& request) {
  History history(home.catalog(), datasource);
  const Version to = history.version(request.to.value_or(0));
  if (!request.from && to.number == 1) {
    fail("unknown_version",
         fmt::format("{} has only version 1, so there is nothing to compare.", in_quotes(datasource.name)),
         "A refresh that changes the table makes the next version.");
  }
  const Version from = history.version(request.from.value_or(to.number - 1));
  DiffSide before(Snapshot(home, datasource, from.number, request.effort.stop));
  DiffSide after(Snapshot(home, datasource, to.number, request.effort.stop));
  Diff result{from.number, to.number, match_versions_of_files(before, after), column_changes(from.columns, to.columns)};
  std::erase_if(result.files, [](const FileChange& change) { return change.path.empty(); });  // A query's result.
  const Comparison comparison = plan_comparison(before, after, datasource.definition, result.findings);
  DiffCollector collector(before, after, comparison, request.most_shown, result);
  compare_rows(comparison, request.effort, [&](const RowDifference& difference) { collector.add(difference); });
  collector.fetch_values();
  return result;
}

}  // namespace sheaf
