#include "refresh/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/shell_word.h"
#include "base/text.h"

namespace sheaf {
namespace {

// The file's own warning, and what the table holds of it meanwhile.
Finding stale_warning(const Sighting& sighting, const KnownFile& file, std::int64_t rows) {
  Finding warning = sighting.warning;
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
      fmt::format("To drop them, run `sheaf datasource forget {} --file {}`.", shell_word(work.datasource.name),
                  shell_word(file.path)),
      {.file = file.path}, rows);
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
               work.replaces_by_key() && !work.settings.has_data_key()) {
      work.add(replaced_warning(file, file.reading->rows));
    }
  }
}

// Leaving an append mode drops the rows that only the table holds.
void refuse_loss_of_old_rows(const Work& work, const Intake& intake) {
  if (!work.previous.keeps_old_rows || work.request.accept) return;
  std::set<std::size_t> sighted;
  for (const Sighting& file : intake.files) {
    if (file.known) sighted.insert(*file.known);
  }
  std::int64_t rows = 0;
  for (const Slice& slice : work.previous.slices) {
    if (!slice.latest || !sighted.contains(slice.file)) rows += slice.part.rows.size();
  }
  if (rows == 0) return;
  throw Error(Failure::refused,
              make_error("settings_need_accept",
                         fmt::format("mode snapshot would drop {} that the matching files no longer hold.",
                                     count_of(rows, "row")),
                         "Run `sheaf refresh --accept` to drop them, or set the mode back.", {}, rows));
}

// A stale file's rows follow changed settings by name. If they would need other types, they go, as that is likely to
// be why the file cannot be read.
bool adapt_stale_piece(const Work& work, const Sighting& file, Piece& piece) {
  if (!work.has_same_source()) return false;
  if (settings_changed_for(work, work.previous.files[*file.known]).empty()) return true;
  return follow_settings(piece, work.settings.reading.for_file(file.item.path)) &&
         std::ranges::all_of(piece.columns, [](const PieceColumn& each) { return each.column.type == each.own_type; });
}

}  // namespace

std::vector<std::int64_t> Plan::rows_by_file() const {
  std::vector<std::int64_t> rows(files.size());
  for (const Piece& piece : pieces) rows[piece.slice.file] += piece.rows();
  return rows;
}

KnownFile remember(const Work& work, const Sighting& file) {
  KnownFile next{file.item.path, file.item.id, file.parameters};
  if (file.known) next.reading = work.previous.files[*file.known].reading;
  if (file.outcome == Sighting::Outcome::read) next.reading = file.reading;
  if (file.outcome == Sighting::Outcome::read || file.outcome == Sighting::Outcome::unchanged) return next;
  next.state = FileState::stale;
  // A limit can be raised while the file and the settings stay the same.
  if (file.outcome == Sighting::Outcome::broken &&
      !std::ranges::contains(file.errors, "limit_exceeded", &Finding::code)) {
    next.breakage = {file.item.tag, work.settings.rules_for(file.item.path), file.warning};
    next.breakage->warning.place.file.clear();
  }
  return next;
}

Plan plan_snapshot(const Work& work, const Intake& intake) {
  refuse_loss_of_old_rows(work, intake);
  std::vector<std::vector<const Slice*>> slices_of(work.previous.files.size());
  for (const Slice& slice : work.previous.slices) {
    if (slice.latest) slices_of[slice.file].push_back(&slice);
  }
  Plan plan;
  for (const Sighting& file : intake.files) {
    std::vector<Piece> pieces = file.pieces;
    if (file.outcome != Sighting::Outcome::read && file.known) {
      for (const Slice* slice : slices_of[*file.known]) pieces.emplace_back(*slice, work.snapshot);
    }
    plan.files.push_back(remember(work, file));
    const bool is_stale = plan.files.back().state == FileState::stale;
    if (is_stale && !std::ranges::all_of(pieces, [&](Piece& piece) { return adapt_stale_piece(work, file, piece); })) {
      plan.files.back().reading.reset();
      continue;
    }
    for (Piece& piece : pieces) {
      if (!is_stale) piece.slice.modified_at = file.item.modified_at;
      piece.slice.file = plan.files.size() - 1;
      plan.pieces.push_back(std::move(piece));
    }
  }
  return plan;
}

Plan make_plan(const Work& work, const Intake& intake) {
  Plan plan = work.keeps_old_rows() ? plan_append(work, intake) : plan_snapshot(work, intake);
  report_old_rows(work, intake, plan);
  return plan;
}

}  // namespace sheaf
