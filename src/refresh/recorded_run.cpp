#include "refresh/recorded_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <new>
#include <set>

#include "base/digest.h"
#include "base/scratch_folder.h"
#include "base/text.h"
#include "definition/declaration.h"
#include "store/snapshot.h"
#include "writers/local_output.h"

namespace sheaf {
namespace {

void note_failure(const Work& work, const Error& error) {
  Run& run = work.report.run;
  work.report.failure = error.failure();
  run.status = error.failure() == Failure::refused     ? RunStatus::refused
               : error.failure() == Failure::cancelled ? RunStatus::cancelled
                                                       : RunStatus::failed;
  run.retry = error.failure() == Failure::try_later;
  run.finished_at = work.home.clock().now();
  append(run.findings, error.findings());
  sort_findings(work);
}

// Until it publishes, a run reports the version that is being served.
void note_current_version(Work& work) {
  if (work.datasource.version == 0) return;
  work.current = History(work.home.catalog(), work.datasource).version();
  work.report.run.version = work.current.number;
  work.report.run.rows = work.current.rows;
}

// Whether the two differ only in settings that neither the table nor its deliveries depend on.
bool is_same_for_runs(Datasource before, Datasource now) {
  for (const Setting& setting : datasource_settings()) {
    if (setting.affects != Affects::nothing) continue;
    before.settings.erase(setting.name);
    now.settings.erase(setting.name);
  }
  return before.settings == now.settings && before.connection_id == now.connection_id && before.version == now.version;
}

void commit_run(const Work& work, Publication publication, const DatasourceLock& lock) {
  throw_if_cancelled(work.request.effort.stop);
  const Datasource& base = work.datasource;
  History history(work.home.catalog(), base);
  Run run = work.report.run;
  run.finished_at = work.home.clock().now();
  run.status = publication.version ? RunStatus::succeeded : RunStatus::unchanged;
  Datasource next = base;
  next.manifest = publication.manifest;
  next.last_refresh = publication.last_refresh;
  next.schedule_paused = publication.schedule_paused;
  if (auto& version = publication.version) {
    run.version = version->number = ++next.version;
    run.rows = version->rows;
    version->run = run.number;
    version->created_at = *run.finished_at;
    version->last_refresh = next.last_refresh;
  }
  Transaction transaction = work.home.catalog().begin();
  lock.confirm();
  const Datasource now = work.home.catalog().datasource_by_id(base.id);
  if (!is_same_for_runs(base, now) || !history.advance(now, next) || !history.finish_run(run)) {
    fail_later("settings_changed", "the datasource was changed during the run, so its result was not published.",
               "Run it again.");
  }
  if (publication.version) history.add_version(*publication.version);
  history.record_used_files(run, std::move(publication.files));
  if (work.report.submissions) history.set_submissions(work.report.submissions->json());
  history.set_warnings(publication.warnings);
  history.trim(now.definition.keep_versions);
  transaction.commit();
  work.report.run = std::move(run);
}

void record_failure(const Work& work) {
  History history(work.home.catalog(), work.datasource);
  Transaction transaction = work.home.catalog().begin();
  if (history.finish_run(work.report.run)) {
    if (auto& grid = work.report.submissions; grid && work.report.failure != Failure::cancelled) {
      grid->refuse(work.report.run.findings);
      history.set_submissions(grid->json());
    }
    history.trim(std::numeric_limits<std::int32_t>::max());
    return transaction.commit();
  }
  // A commit can take effect and then fail to sync, or to be acknowledged. What the catalog says is what readers get.
  const Run recorded = history.run(work.report.run.number);
  if (recorded.status == RunStatus::failed) return;
  work.report.run = recorded;
  work.report.failure.reset();
}

RunReport new_report(Home& home, const Datasource& datasource, const std::string& action, const RunRequest& request) {
  return {.datasource = datasource.name,
          .run = {.action = action, .actor = request.actor, .started_at = home.clock().now()}};
}

}  // namespace

std::optional<Error> failure_of(const std::function<void()>& step) {
  try {
    step();
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error(Failure::failed,
                 make_error("out_of_memory", "there was not enough memory.", "Free some memory, and try again."));
  } catch (const std::exception& error) {
    return Error(Failure::failed, make_error("internal_error", fmt::format("Sheaf has a bug: {}.", error.what()),
                                             "Please report it, with the command that you ran."));
  }
}

RecordedRun::RecordedRun(Home& home, Datasource datasource, const std::string& action, const RunRequest& request)
    : datasource_(std::move(datasource)),
      report_(new_report(home, datasource_, action, request)),
      work_{home, datasource_, request, report_} {}

void RecordedRun::lock() {
  note_current_version(work_);  // For the report of a run that is turned away.
  lock_.emplace(work_.home, datasource_);
  datasource_ = work_.home.catalog().datasource_by_id(datasource_.id);
  note_current_version(work_);
}

bool RecordedRun::start(InputRights rights) {
  work_.rights = std::move(rights);
  // First, since what a dead run left may be what fills the disk.
  tidy_folder(work_.home, datasource_, lock_.value());

  History history(work_.home.catalog(), datasource_);
  Transaction transaction = work_.home.catalog().begin();
  lock_.value().confirm();
  history.fail_unfinished_runs();
  Run& run = report_.run;
  const std::string& job = work_.request.job;
  if (const std::optional<Run> done = job.empty() ? std::nullopt : history.committed_run_of(job)) {
    transaction.commit();
    run = *done;
    run.deliveries.clear();
    return false;
  }
  const Run started = history.start_run(run.action, run.actor, job, run.started_at);
  transaction.commit();
  run.id = started.id;
  run.number = started.number;
  return true;
}

void RecordedRun::publish(const std::function<Publication(Work&)>& act) {
  work_.scratch_folder = drafts_folder(work_.home, datasource_);
  work_.settings = parse_refresh_settings(datasource_);
  commit_run(work_, act(work_), lock_.value());
}

bool RecordedRun::finish(std::optional<Error> failure) {
  // Whatever else went wrong for a run that was taken over follows from that.
  const std::optional<Error> lapsed = lock_ ? failure_of([&] { lock_->confirm(); }) : std::nullopt;
  if (failure && lapsed) failure = lapsed;
  if (failure) note_failure(work_, *failure);
  if (report_.run.number == 0) return false;

  // If even this fails, as on a full disk, the next run marks this one as dead.
  if (failure) failure_of([&] { record_failure(work_); });
  const std::optional<Error> untidy = failure_of([&] { tidy_folder(work_.home, datasource_, lock_.value()); });
  if (untidy && !report_.failure) {
    work_.add(make_warning("stable_path_behind",
                           fmt::format("the stable path may still hold the previous version: {}", untidy->what()),
                           "The next refresh repairs it.")
                  .with_fix(action_fix("Repair it now", "path", datasource_.name)));
  }
  return !lapsed && report_.run.version >= datasource_.version && report_.failure != Failure::cancelled;
}

RunReport trial_run(Home& home, const Datasource& datasource, const RunRequest& request, const InputRights& rights,
                    const std::function<void(Work&)>& act) {
  RunReport report = new_report(home, datasource, "check", request);
  Work work{home, datasource, request, report, rights};
  const std::optional<Error> failure = failure_of([&] {
    note_current_version(work);
    const ScratchFolder scratch;
    work.scratch_folder = scratch.path();
    work.settings = parse_refresh_settings(datasource);
    act(work);
  });
  if (failure) note_failure(work, *failure);
  return report;
}

Publication save(const Work& work, Assembled& assembled) {
  work.show("saving");
  const Manifest& manifest = assembled.manifest;
  Publication publication{.manifest = work.datasource.manifest,
                          .last_refresh = work.datasource.last_refresh,
                          .schedule_paused = work.datasource.schedule_paused,
                          .files = used_files(manifest),
                          .warnings = manifest.warnings};
  if (work.snapshot && manifest == work.previous) return publication;
  const std::string& folder = work.scratch_folder;
  const std::string stem = fmt::format("run-{}", work.report.run.number);
  publication.manifest = stem + ".manifest.json";
  write_manifest(manifest, folder + "/" + publication.manifest);
  std::vector<std::string> written = {publication.manifest};
  if (!work.snapshot || manifest.digest != work.previous.digest) {
    publication.version = {.rows = manifest.rows(),
                           .columns = manifest.columns,
                           .snapshot = stem + ".parquet",
                           .manifest = publication.manifest,
                           .checksum = content_digest(File::open(assembled.table->path), work.request.effort.stop)};
    assembled.table->draft.value().move_to(folder + "/" + publication.version->snapshot);
    written.push_back(publication.version->snapshot);
  }
  work.home.storage().keep(storage_folder(work.datasource), written, work.request.effort.stop);
  return publication;
}

std::vector<UsedFile> used_files(const Manifest& manifest) {
  std::vector<UsedFile> files = manifest.inputs;
  for (const StoredPart& stored : manifest.parts) {
    const KnownFile& file = manifest.files[stored.file];
    if (!stored.latest || !file.reading || file.path.empty()) continue;
    files.push_back({file.path, file.reading->tag, file.reading->modified_at});
  }
  return files;
}

std::vector<std::string> sort_findings(const Work& work) {
  RunReport& report = work.report;
  Findings all = std::exchange(report.run.findings, {});
  append(all, std::exchange(report.known, {}));
  work.settings.drop_accepted(all);
  std::ranges::stable_sort(all, {}, &Finding::severity);
  std::set<std::string> hashes;
  for (Finding& finding : all) {
    const std::string hash = Digest().add(json_line(finding)).hex().substr(0, 16);
    if (!hashes.insert(hash).second) continue;
    const bool is_known = std::ranges::binary_search(work.previous.reported, hash);
    (is_known ? report.known : report.run.findings).push_back(std::move(finding));
  }
  report.run.known_findings = std::ssize(report.known);
  return {hashes.begin(), hashes.end()};
}

}  // namespace sheaf
