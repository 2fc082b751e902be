#include "store/job_table.h"

#include <fmt/format.h>

#include <array>

#include "base/file.h"
#include "store/database/rows.h"
#include "store/upload_draft.h"
#include "store/worker_lease.h"

namespace sheaf {
namespace {

constexpr Micros kEndedJobsStay = kHour;
// A job that takes its worker down with it must not do so to every worker in turn.
constexpr std::int64_t kMostInterruptions = 3;

constexpr std::array kActionNames = {"refresh",  "check",  "preview", "cells", "discover",
                                     "rollback", "forget", "layouts", "sheet"};
constexpr std::array kStateNames = {"queued", "running", "ended"};

constexpr std::string_view kJobColumns =
    "id, action, datasource, actor, state, queued_at, step, steps_done, steps, report, datasource_id, request, "
    "user_id, worker, cancel_asked, interruptions";

StoredJob to_job(const SqlRow& row) {
  const Json request = Json::parse(row.text(11));
  return {{.id = row.text(0),
           .kind = enum_by_name<JobRequest::Kind>(kActionNames, row.text(1)),
           .datasource = row.text(2),
           .actor = row.text(3),
           .state = enum_by_name<Job::State>(kStateNames, row.text(4)),
           .queued_at = row.integer(5),
           .progress = {row.text(6), row.integer(7), row.integer(8)},
           .report = row.text(9)},
          row.text(10),
          row.text(12),
          request.at("full"),
          request.at("accept"),
          request.at("settings"),
          row.text(13),
          row.integer(14) != 0,
          row.integer(15)};
}

std::string cancelled_report(const Job& job) {
  return stopped_report(job, {Failure::cancelled, make_error("cancelled", "it was cancelled.", "Run it again.")});
}

}  // namespace

const char* action_name(JobRequest::Kind kind) { return kActionNames.at(static_cast<std::size_t>(kind)); }

std::string stopped_report(const Job& job, const Error& error) {
  Json report = {{"datasource", job.datasource}};
  report.update(failure_report(error));
  return json_line(report);
}

std::vector<StoredJob> JobTable::select(std::string_view condition, std::initializer_list<SqlArgument> arguments) {
  return convert_rows(database_.run(fmt::format("SELECT {} FROM jobs WHERE {}", kJobColumns, condition), arguments),
                      to_job);
}

bool JobTable::add(StoredJob& job) {
  job.id = random_hex(12);
  job.queued_at = home_.clock().now();
  const Json request = {{"full", job.full}, {"accept", job.accept}, {"settings", job.settings}};
  return database_.gives_row(
      "INSERT INTO jobs (id, action, datasource, datasource_id, user_id, actor, request, queued_at) "
      "VALUES ($1, $2, $3, NULLIF($4, ''), $5, $6, $7, $8) ON CONFLICT DO NOTHING RETURNING id",
      {job.id, action_name(job.kind), job.datasource, job.datasource_id, job.user_id, job.actor, json_line(request),
       job.queued_at});
}

std::optional<StoredJob> JobTable::find(const std::string& id) {
  return first_if_any(
      select("id = $1 AND (state <> 'ended' OR ended_at > $2)", {id, home_.clock().now() - kEndedJobsStay}));
}

std::vector<StoredJob> JobTable::unfinished() { return select("state IN ('queued', 'running') ORDER BY queued_at"); }

std::int64_t JobTable::unfinished_trials_of(const std::string& user_id) {
  return std::ssize(select("state IN ('queued', 'running') AND action <> 'refresh' AND user_id = $1", {user_id}));
}

bool JobTable::has_unfinished_refresh(const Datasource& datasource) {
  return !select("datasource_id = $1 AND action = 'refresh' AND state <> 'ended'", {datasource.id}).empty();
}

void JobTable::cancel(const StoredJob& job) {
  Transaction transaction(database_);
  database_.run("UPDATE jobs SET state = 'ended', ended_at = $2, report = $3 WHERE id = $1 AND state = 'queued'",
                {job.id, home_.clock().now(), cancelled_report(job)});
  database_.run("UPDATE jobs SET cancel_asked = 1 WHERE id = $1 AND state = 'running'", {job.id});
  transaction.commit();
}

std::optional<StoredJob> JobTable::claim(const std::string& worker, bool preview) {
  // A free place goes first to a user who holds none, so one user's backlog does not hold up the others.
  const std::string next = fmt::format(
      "state = 'queued' AND action {} ('refresh', 'check') ORDER BY user_id = '', "
      "user_id IN (SELECT user_id FROM jobs WHERE state = 'running'), queued_at LIMIT 1",
      preview ? "NOT IN" : "IN");
  if (select(next).empty()) return std::nullopt;  // An idle worker does not write.
  const std::vector<SqlRow> claimed = database_.run(
      fmt::format("UPDATE jobs SET state = 'running', worker = $1, step = 'starting', steps_done = 0, steps = 0 "
                  "WHERE id = (SELECT id FROM jobs WHERE {}{}) RETURNING {}",
                  next, database_.skip_locked(), kJobColumns),
      {worker});
  return claimed.empty() ? std::nullopt : std::optional(to_job(claimed.front()));
}

std::vector<std::string> JobTable::wanted_of(const std::string& worker) {
  std::vector<std::string> ids;
  for (StoredJob& job : select("state = 'running' AND worker = $1 AND cancel_asked = 0", {worker})) {
    ids.push_back(std::move(job.id));
  }
  return ids;
}

std::vector<StoredJob> JobTable::abandoned() {
  std::vector<StoredJob> jobs = select("state = 'running'");
  std::erase_if(jobs, [&](const StoredJob& job) { return is_worker_alive(home_, job.worker); });
  return jobs;
}

void JobTable::save_progress(const StoredJob& job) {
  database_.run("UPDATE jobs SET step = $3, steps_done = $4, steps = $5 WHERE id = $1 AND worker = $2",
                {job.id, job.worker, job.progress.label, job.progress.done, job.progress.total});
}

void JobTable::finish(const StoredJob& job, const std::string& report) {
  database_.run(
      "UPDATE jobs SET state = 'ended', ended_at = $3, report = $4 WHERE id = $1 AND worker = $2 AND state = 'running'",
      {job.id, job.worker, home_.clock().now(), report});
}

void JobTable::put_back(const StoredJob& job, bool counts) {
  const std::int64_t interruptions = job.interruptions + (counts ? 1 : 0);
  if (interruptions >= kMostInterruptions) {
    const Finding finding =
        make_error("run_abandoned", fmt::format("it was interrupted {} times, and is given up.", interruptions),
                   "Look in the server's log for why its process keeps ending, then run it again.");
    return finish(job, stopped_report(job, {Failure::failed, finding}));
  }
  database_.run(
      "UPDATE jobs SET state = 'queued', worker = '', interruptions = $3 "
      "WHERE id = $1 AND worker = $2 AND state = 'running' AND cancel_asked = 0",
      {job.id, job.worker, interruptions});
  finish(job, cancelled_report(job));
}

void JobTable::forget_old() {
  database_.run("DELETE FROM jobs WHERE state = 'ended' AND ended_at <= $1", {home_.clock().now() - kEndedJobsStay});
  remove_old_drafts(home_);
}

}  // namespace sheaf
