#include "refresh/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"

namespace sheaf {
namespace {

// The file's own warning, and what the table holds of it meanwhile.
Finding stale_warning(const FoundFile& found, const KnownFile& file, std::int64_t rows) {
  Finding warning = found.warning;
  warning.place.file = file.path;
  if (rows > 0 && file.reading) {
    warning.message += fmt::format(" The table keeps its {} from the version of {}, as stale.", count_of(rows, "row"),
                                   format_utc_timestamp(file.reading->modified_at / kSecond * kSecond));
  } else {
    warning.message += " The table has no rows from it yet.";
  }
  return warning;
}

Finding vanished_warning(const Work& work, const KnownFile& file, std::int64_t rows) {
  return make_warning(
             "file_vanished",
             fmt::format("the file {}, and the table keeps its {}.",
                         file.moved_to.empty() ? "is gone" : "has moved to " + file.moved_to, count_of(rows, "row")),
             "To drop them, have the datasource forget the file.", {.file = file.path}, rows)
      .with_fix(action_fix("Forget this file", "datasource forget", work.datasource.name, {{"file", file.path}}));
}

Finding replaced_warning(const KnownFile& file, std::int64_t rows) {
  return make_warning(
      "file_replaced",
      fmt::format("the table has none of this file's {}, as another file brought the same key.", count_of(rows, "row")),
      "If each file should replace only its own rows, add _file to keys, then have the datasource "
      "forget this file and refresh.",
      {.file = file.path}, rows);
}

void report_old_rows(const Work& work, const Intake& intake, const Plan& plan) {
  const std::vector<std::int64_t> rows = plan.rows_by_file();
  FileCounts& counts = work.report.run.files;
  for (std::size_t i = 0; i < plan.files.size(); ++i) {
    const KnownFile& file = plan.files[i];
    if (file.state == FileState::stale) {
      ++(rows[i] > 0 ? counts.stale : counts.skipped);
      work.add(stale_warning(intake.files[i], file, rows[i]));
    } else if (file.state == FileState::retained && rows[i] > 0) {
      ++counts.retained;
      if (file.vanished) work.add(vanished_warning(work, file, rows[i]));
    } else if (file.state == FileState::fresh && rows[i] == 0 && file.reading && file.reading->rows > 0 &&
               !file.is_copy && work.replaces_by_key() && !work.settings.has_data_key()) {
      work.add(replaced_warning(file, file.reading->rows));
    }
  }
}

// Leaving an append mode drops the rows that only the table holds.
void refuse_loss_of_old_rows(const Work& work, const Intake& intake) {
  if (!work.previous.keeps_old_rows || work.request.accept) return;
  const std::set<std::size_t> found = intake.known_found();
  std::int64_t rows = 0;
  for (const StoredPart& stored : work.previous.parts) {
    if (!stored.latest || !found.contains(stored.file)) rows += stored.part.rows.size();
  }
  if (rows == 0) return;
  throw Error(Failure::refused,
              make_error("settings_need_accept",
                         fmt::format("mode snapshot would drop {} that the matching files no longer hold.",
                                     count_of(rows, "row")),
                         "Accept that to drop them, or set the mode back.", {}, rows)
                  .with_fix(accept_fix()));
}

// A stale file's rows follow changed settings by name. If they would need other types, they go, as that is likely to
// be why the file cannot be read.
bool adapt_stale_part(const Work& work, const FoundFile& file, PlannedPart& planned) {
  if (!work.has_same_source()) return false;
  if (settings_changed_for(work, work.previous.files[*file.known]).empty()) return true;
  return follow_settings(planned, work.settings.reading.for_file(file.item.path)) &&
         std::ranges::all_of(planned.columns,
                             [](const PlannedColumn& each) { return each.column.type == each.own_type; });
}

Plan plan_snapshot(const Work& work, const Intake& intake) {
  refuse_loss_of_old_rows(work, intake);
  const auto parts_of = work.previous.latest_parts_by_file();
  Plan plan;
  for (const FoundFile& file : intake.files) {
    std::vector<PlannedPart> parts = file.parts;
    if (file.outcome != FoundFile::Outcome::read && file.known && !file.is_copy) {
      for (const StoredPart* stored : parts_of[*file.known]) parts.emplace_back(*stored, work.snapshot);
    }
    plan.files.push_back(remember(work, file));
    const bool is_stale = plan.files.back().state == FileState::stale;
    if (is_stale &&
        !std::ranges::all_of(parts, [&](PlannedPart& planned) { return adapt_stale_part(work, file, planned); })) {
      plan.files.back().reading.reset();
      continue;
    }
    for (PlannedPart& planned : parts) {
      if (!is_stale) planned.stored.modified_at = file.item.modified_at;
      planned.stored.file = plan.files.size() - 1;
      plan.parts.push_back(std::move(planned));
    }
  }
  return plan;
}

}  // namespace

std::vector<std::int64_t> Plan::rows_by_file() const {
  std::vector<std::int64_t> rows(files.size());
  for (const PlannedPart& planned : parts) rows[planned.stored.file] += planned.rows();
  return rows;
}

bool Plan::has_rows() const {
  return std::ranges::any_of(parts, [](const PlannedPart& planned) { return planned.rows() > 0; });
}

bool Plan::is_stored_as(const PlannedPart& planned, const StackedPart& held) const {
  return !planned.is_altered() && held.part == planned.stored.part &&
         held.origin == origin_of(files[planned.stored.file], planned.stored);
}

KnownFile remember(const Work& work, const FoundFile& file) {
  KnownFile next{file.item.path, file.item.id, file.parameters};
  next.is_copy = file.is_copy;
  next.reading = file.outcome == FoundFile::Outcome::read ? file.reading : last_reading(work, file);
  if (file.outcome == FoundFile::Outcome::read || file.outcome == FoundFile::Outcome::unchanged) return next;
  next.state = FileState::stale;
  // A limit can be raised while the file and the settings stay the same.
  if (file.outcome == FoundFile::Outcome::broken &&
      !std::ranges::contains(file.errors, "limit_exceeded", &Finding::code)) {
    next.breakage = {file.item.tag, work.settings.rules_for(file.item.path), file.warning};
    next.breakage->warning.place.file.clear();
  }
  return next;
}

Plan make_plan(const Work& work, const Intake& intake) {
  Plan plan = work.keeps_old_rows() ? plan_append(work, intake) : plan_snapshot(work, intake);
  report_old_rows(work, intake, plan);
  return plan;
}

}  // namespace sheaf
