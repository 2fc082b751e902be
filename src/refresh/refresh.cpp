#include "refresh/refresh.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <ranges>

#include "base/text.h"
#include "definition/source_types.h"
#include "history/column_changes.h"
#include "refresh/enforce_contract.h"
#include "refresh/keyed_merge.h"
#include "refresh/lost_files.h"
#include "refresh/recorded_run.h"
#include "refresh/standing_warnings.h"
#include "store/snapshot.h"
#include "store/snapshots.h"

namespace sheaf {
namespace {

void load_previous(Work& work) {
  if (work.datasource.version == 0) return;
  const std::stop_token& stop = work.request.effort.stop;
  // The manifest first: it says whether the snapshot can be done without.
  work.previous = read_manifest(stored_file(work.home, work.datasource, work.datasource.manifest, stop));
  const Snapshot snapshot(work.home, work.datasource, work.datasource.version, stop);
  work.snapshot = std::make_shared<StoredTable>(snapshot.path(), work.previous);
  if (work.previous.connection_id == work.datasource.connection_id) return;
  for (KnownFile& file : work.previous.files) file.foreign = true;
}

// In snapshot mode the previous version is only a cache, so the run can do without it.
void load_previous_or_start_over(Work& work) {
  try {
    load_previous(work);
  } catch (const Error& error) {
    Finding damage = error.findings().front();
    if (work.keeps_old_rows() || work.previous.keeps_old_rows || damage.code != "snapshot_damaged") throw;
    work.previous = {};
    work.add(make_warning(damage.code, damage.message + " Every file is read again.", "Check the home folder's disk."));
  }
}

Intake take_source(Work& work) {
  // Opening a remote store is a few round trips, long enough to parse a large manifest.
  std::future<void> loading = std::async(std::launch::async, [&] { load_previous_or_start_over(work); });
  const OpenSource source({work.home, work.datasource, work.rights}, work.settings.reading,
                          {work.now(), work.scratch_folder, work.request.effort.stop});
  loading.get();
  return take_files(work, *source);
}

// With nothing but deferred files, there is nothing wrong yet.
void fail_if_all_wait(const Intake& intake, const Plan& plan) {
  const auto is_deferred = [](const FoundFile& file) { return file.outcome == FoundFile::Outcome::deferred; };
  if (!plan.parts.empty()) return;
  if (std::ranges::any_of(intake.files, is_deferred)) {
    fail_later("no_files_ready", "no file is ready to be read yet.", "Refresh again later.");
  }
  fail("no_files_read", "none of the matching files could be read.", "Correct the files, and refresh again.");
}

void check_schema(const Work& work, const std::vector<Column>& columns) {
  if (work.datasource.version == 0) return;
  Findings findings;
  for (const ColumnChange& change : column_changes(work.current.columns, columns)) {
    findings.push_back(describe_change(change, work.settings.refuse_schema_changes && !work.request.accept));
  }
  work.add_or_throw(std::move(findings), Failure::refused);
}

// Everything up to the commit: the table, checked, with its manifest.
Assembled build_table(Work& work) {
  const Intake intake = take_source(work);
  Plan plan = make_plan(work, intake);
  fail_if_all_wait(intake, plan);
  report_lost_files(work, intake, plan);
  Assembled assembled = assemble(work, std::move(plan));
  assembled.manifest.inputs = intake.inputs;
  append(work.report.run.findings, assembled.manifest.findings);
  append(work.report.run.findings, assembled.manifest.key_findings);
  check_schema(work, assembled.manifest.columns);
  enforce_contract(work, assembled, work.request.accept);
  return assembled;
}

std::size_t file_to_forget(const Work& work, const std::string& given) {
  const auto paths = std::ranges::to<std::vector>(work.previous.files | std::views::transform(&KnownFile::path));
  if (std::ranges::contains(paths, "")) {
    fail("unknown_file", "this table keeps no rows of its own.", "Have the datasource that it reads forget the file.");
  }
  if (const auto exact = std::ranges::find(paths, given); exact != paths.end()) return exact - paths.begin();
  std::vector<std::string> candidates;
  for (const std::string& path : paths) {
    if (fold_case("/" + path).ends_with(fold_case("/" + given))) candidates.push_back(path);
  }
  if (candidates.size() == 1) return std::ranges::find(paths, candidates.front()) - paths.begin();
  if (candidates.empty()) {
    fail("unknown_file", fmt::format("the table has no rows from a file {}.", in_quotes(given)),
         fmt::format("{}Give the path as the column _file shows it.", suggestion(given, paths)));
  }
  fail("ambiguous_name", fmt::format("{} could be {}.", in_quotes(given), list_quoted(candidates)),
       "Give the whole path, as the column _file shows it.");
}

Plan plan_without(const Work& work, std::size_t forgotten) {
  Plan plan{.files = work.previous.files};
  plan.files.erase(plan.files.begin() + static_cast<std::ptrdiff_t>(forgotten));
  for (const StoredPart& stored : work.previous.parts) {
    if (stored.file == forgotten) continue;
    plan.parts.emplace_back(stored, work.snapshot).stored.file -= stored.file > forgotten ? 1 : 0;
  }
  return plan;
}

}  // namespace

std::optional<Failure> any_failure(const RunReport& report) {
  std::optional<Failure> failure = report.failure;
  for (const Delivery& delivery : report.run.deliveries) {
    if (delivery.status == RunStatus::cancelled) return Failure::cancelled;
    if (delivery.status != RunStatus::failed || failure.value_or(Failure::try_later) != Failure::try_later) continue;
    failure = delivery.retry ? Failure::try_later : Failure::failed;
  }
  return failure;
}

void refresh(RecordedRun& run) {
  run.publish([](Work& work) {
    Assembled assembled = build_table(work);
    if (work.settings.type->saves_proofs && work.datasource.version == 0)
      work.report.proved = proved_by(*assembled.table);
    note_standing_warnings(work, work.report.run.findings, assembled.manifest);
    assembled.manifest.reported = sort_findings(work);
    Publication publication = save(work, assembled);
    publication.last_refresh = work.now();
    publication.schedule_paused = false;
    return publication;
  });
}

RunReport check(Home& home, const Datasource& datasource, const RunRequest& request, const InputRights& rights) {
  RunRequest everything = request;
  everything.full = true;
  RunReport report = trial_run(home, datasource, everything, rights, [](Work& work) {
    const Manifest manifest = build_table(work).manifest;
    sort_findings(work);
    work.report.run.status = manifest.digest == work.previous.digest ? RunStatus::unchanged : RunStatus::succeeded;
    work.report.run.rows = manifest.rows();
  });
  append(report.run.findings, std::exchange(report.known, {}));
  report.run.known_findings = 0;
  return report;
}

void rollback(RecordedRun& run, std::int64_t version) {
  run.publish([&](Work& work) {
    const Snapshot snapshot(work.home, work.datasource, version, work.request.effort.stop);
    const Version& old = snapshot.version();
    const Manifest manifest =
        read_manifest(stored_file(work.home, work.datasource, old.manifest, work.request.effort.stop));
    if (work.datasource.definition.has_schedule()) {
      work.add(make_notice("schedule_paused", "the schedule is paused, so that it does not undo the rollback.",
                           "Refresh by hand once the files are right, and it resumes."));
    }
    if (!work.settings.inputs.empty()) {
      work.add(make_notice("schedule_paused", "the flow stops following its inputs, which would undo the rollback.",
                           "Refresh it by hand, and it follows them again."));
    }
    return Publication{.version = old.number == work.datasource.version ? std::nullopt : std::optional(old),
                       .manifest = old.manifest,
                       .last_refresh = old.last_refresh,
                       .schedule_paused = true,
                       .files = used_files(manifest),
                       .warnings = manifest.warnings};
  });
}

void forget(RecordedRun& run, const std::string& file) {
  run.publish([&](Work& work) {
    History(work.home.catalog(), work.datasource).version();  // Throws if there is no table yet.
    load_previous(work);
    const std::size_t forgotten = file_to_forget(work, file);
    // The other rows stay just as they are, whatever has been set since they were read.
    work.settings.reading.origin_columns = work.previous.origin_columns;
    work.settings.keys = work.previous.keys;
    Plan plan = plan_without(work, forgotten);
    if (!work.previous.key_findings.empty()) plan.key_findings = check_keys(work, plan.files, plan.parts);
    Assembled assembled = assemble(work, std::move(plan));
    Manifest& manifest = assembled.manifest;
    manifest.source = work.previous.source;
    manifest.rules = work.previous.rules;
    manifest.shaping = work.previous.shaping;
    manifest.keeps_old_rows = work.previous.keeps_old_rows;
    manifest.keys = work.previous.keys;
    manifest.reported = work.previous.reported;
    check_schema(work, manifest.columns);
    enforce_contract(work, assembled, /*accepts_drop=*/true);
    note_standing_warnings(work, warnings_after_forget(work, manifest, work.previous.files[forgotten].path), manifest);
    if (const KnownFile& known = work.previous.files[forgotten]; known.state != FileState::retained) {
      work.add(make_notice("file_still_matches", "the last refresh found this file, so the next may read it as new.",
                           "To keep it out, remove it or list it in exclude.", {.file = known.path}));
    }
    return save(work, assembled);
  });
}

}  // namespace sheaf
