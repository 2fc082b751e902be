#include "refresh/lost_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace sheaf {
namespace {

constexpr std::size_t kFilesNamed = 20;

struct FileTally {
  std::vector<std::string> paths;
  std::int64_t rows = 0;

  void add(const std::string& path, std::int64_t its_rows) {
    paths.push_back(path);
    rows += its_rows;
  }
  std::int64_t files() const { return std::ssize(paths); }
};

// What has happened to the files that had rows in the table.
struct Turnover {
  FileTally stayed;
  FileTally gone;
  FileTally emptied;
  FileTally passed;  // No longer taken, since the dates of the path or the settings have changed.
  FileTally added;   // These had none.
};

Turnover turnover_of(const Work& work, const Intake& intake, const Plan& plan) {
  const std::vector<KnownFile>& known = work.previous.files;
  std::vector<std::int64_t> rows_before(known.size());
  for (const StoredPart& stored : work.previous.parts) rows_before[stored.file] += stored.part.rows.size();
  const std::vector<std::int64_t> rows_after = plan.rows_by_file();
  Turnover turnover;
  for (std::size_t i = 0; i < intake.files.size(); ++i) {
    const FoundFile& file = intake.files[i];
    const std::int64_t before = file.known ? std::exchange(rows_before[*file.known], 0) : 0;
    const bool is_empty = file.outcome == FoundFile::Outcome::read && file.reading.rows == 0 && rows_after[i] == 0;
    if (before > 0) (is_empty ? turnover.emptied : turnover.stayed).add(file.item.path, before);
    if (before == 0 && rows_after[i] > 0) turnover.added.add(file.item.path, rows_after[i]);
  }
  // An append mode keeps the rows of the others.
  for (std::size_t i = 0; i < known.size() && !work.keeps_old_rows() && !work.previous.keeps_old_rows; ++i) {
    if (rows_before[i] > 0)
      (intake.vanished.contains(i) ? turnover.gone : turnover.passed).add(known[i].path, rows_before[i]);
  }
  return turnover;
}

void add_notice(const Work& work, const char* code, const FileTally& tally, const char* what_happened) {
  if (tally.paths.empty()) return;
  work.add(make_notice(code,
                       fmt::format("the table loses {} of {} that {}: {}.", count_of(tally.rows, "row"),
                                   count_of(tally.files(), "file"), what_happened, list_some(tally.paths, kFilesNamed)),
                       "If that is a mistake, put the files right and refresh again.", {}, tally.files()));
}

}  // namespace

void report_lost_files(const Work& work, const Intake& intake, const Plan& plan) {
  if (!work.settings.type->has(Needs::file_list)) return;
  const Turnover turnover = turnover_of(work, intake, plan);
  add_notice(work, "files_gone", turnover.gone, "went");
  add_notice(work, "files_emptied", turnover.emptied, "became empty");
  add_notice(work, "files_left_path", turnover.passed, "the path no longer takes");
  if (!intake.broken_link.empty() && turnover.gone.files() > 0) {
    work.refuse_unless_accepted(
        make_error("broken_link",
                   "this link leads nowhere, so the table would lose the rows that were read through it.",
                   "Mount or restore what it points to. If those files are gone for good, accept the loss.",
                   {.file = intake.broken_link}),
        "Publish without them");
  }
  FileTally lost = turnover.gone;
  if (!work.settings.reading.allow_empty) {
    lost.paths.append_range(turnover.emptied.paths);
    lost.rows += turnover.emptied.rows;
  }
  const std::int64_t held = turnover.stayed.files() + turnover.gone.files() + turnover.emptied.files();
  // Twelve months can give way to one file for the year, so rows count as well as files.
  const bool is_replaced = 2 * turnover.added.files() >= lost.files() || 2 * turnover.added.rows >= lost.rows;
  // A table without any row has an error of its own.
  if (2 * lost.files() <= held || is_replaced || !(plan.has_rows() || work.settings.reading.allow_empty)) return;
  work.refuse_unless_accepted(
      make_error("most_files_gone",
                 fmt::format("{} of the table's {} went or were emptied, and it would lose {}: {}.", lost.files(),
                             count_of(held, "file"), count_of(lost.rows, "row"), list_some(lost.paths)),
                 "Put the files back. If they were meant to go, accept the loss.", {}, lost.files()),
      "Publish without them");
}

}  // namespace sheaf
