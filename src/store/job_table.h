// The queue as the catalog keeps it. Every change of a job's state is conditional on the state that it is in and on the
// worker that has it, so any number of processes can share the table.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "store/home.h"

namespace sheaf {

struct JobRequest {
  enum class Kind { refresh, check, preview, cells, discover, rollback, forget, layouts, sheet };

  Kind kind = Kind::refresh;
  std::string datasource;  // Its name. For a preview it need not exist. For discovery, the connection's.
  bool full = false;
  bool accept = false;
  // For a preview, layouts or a sheet: the body of the request. For cells: the file, sheet and cell of a finding.
  // For discovery: `settings`, and whether to `apply` the proposals. For a rollback: the `version`. For forget: the
  // `file`.
  Json settings = Json::object();
};

// Whether it tries settings that are not saved.
inline bool is_trial(JobRequest::Kind kind) {
  return kind == JobRequest::Kind::preview || kind == JobRequest::Kind::layouts || kind == JobRequest::Kind::sheet;
}

struct JobProgress {
  std::string label;  // "file 3 of 40"
  std::int64_t done = 0;
  std::int64_t total = 0;  // 0 for a step that has no parts.
};

struct Job {
  enum class State { queued, running, ended };

  std::string id;
  JobRequest::Kind kind = JobRequest::Kind::refresh;
  std::string datasource;
  std::string actor;
  State state = State::queued;
  Micros queued_at = 0;
  JobProgress progress;
  // Once it has ended: report_json(), or what `datasource add --dry-run --json` prints. It always has `status` and
  // `findings`. It is kept as text, since a JSON value would round the decimals of a preview's rows.
  std::string report;

  // Whether it makes a run in the datasource's history.
  bool is_recorded() const {
    return kind == JobRequest::Kind::refresh || kind == JobRequest::Kind::rollback || kind == JobRequest::Kind::forget;
  }
};

struct StoredJob : Job {
  std::string datasource_id;  // Empty for a preview.
  std::string user_id;        // Empty for a schedule's, which acts as the datasource's author.
  bool full = false;
  bool accept = false;
  Json settings = Json::object();
  std::string worker;
  bool cancel_asked = false;
  std::int64_t interruptions = 0;

  bool is_scheduled() const { return user_id.empty(); }
};

const char* action_name(JobRequest::Kind kind);

// The report of a job that ended with no report of its own.
std::string stopped_report(const Job& job, const Error& error);

class JobTable {
 public:
  explicit JobTable(Home& home) : home_(home), database_(home.catalog().database()) {}

  // Gives it an ID. False if it is a refresh, and its datasource has one that waits or runs.
  bool add(StoredJob& job);
  std::optional<StoredJob> find(const std::string& id);
  // The oldest first.
  std::vector<StoredJob> unfinished();
  std::int64_t unfinished_trials_of(const std::string& user_id);
  bool has_unfinished_refresh(const Datasource& datasource);
  void cancel(const StoredJob& job);

  // The rest is for workers.
  // With `preview` the next job that a client waits for, and otherwise the next refresh or check. What a person asked
  // for goes before what a schedule did.
  std::optional<StoredJob> claim(const std::string& worker, bool preview);
  // The IDs of the jobs that are still this worker's, and that nobody has cancelled.
  std::vector<std::string> wanted_of(const std::string& worker);
  // Those that run on a worker that is no longer alive.
  std::vector<StoredJob> abandoned();
  // These do nothing once the job is no longer that of `job.worker`.
  void save_progress(const StoredJob& job);
  void finish(const StoredJob& job, const std::string& report);
  // It waits again, unless it was cancelled or has been interrupted too often. A clean stop does not count.
  void put_back(const StoredJob& job, bool counts);
  // Drops the jobs that ended over an hour ago, and the files that were kept for old previews.
  void forget_old();

 private:
  std::vector<StoredJob> select(std::string_view condition, std::initializer_list<SqlArgument> arguments = {});

  Home& home_;
  Database& database_;
};

}  // namespace sheaf
