#include "app/jobs/jobs.h"

#include <fmt/format.h>

#include <set>

#include "app/audit.h"
#include "app/datasources/hidden_inputs.h"
#include "app/json_object.h"
#include "app/permissions.h"
#include "app/runs/run_one.h"
#include "base/text.h"
#include "store/job_table.h"

namespace sheaf {
namespace {

// Refreshes are bounded by the number of datasources. This bounds the rest.
constexpr std::int64_t kMostTrialsOfOneUser = 20;

// The child process checks all the settings. What can be refused at once is.
void require_preview(const Context& context, const JobRequest& request) {
  require_place(context, Capability::edit, checked_name(request.datasource));
  const Json connection = request.settings.at("settings").value("connection", Json());
  if (connection.is_string()) permitted_connection(context, connection.get<std::string>());
}

// Previews and checks are their owner's alone.
bool is_open_to(const Context& context, const StoredJob& job) {
  return job.kind == JobRequest::Kind::refresh || job.user_id == context.user().id;
}

// A report quotes cells, so even the owner needs to see the datasource still.
bool can_see_job(const Context& context, const StoredJob& job) {
  return is_open_to(context, job) &&
         (job.datasource_id.empty() || can_see(context, context.catalog().datasource_by_id(job.datasource_id)));
}

// The report tells of the flows that whoever ran it could view, and can name their inputs. Its reader may be someone
// else.
void hide_unseen(const Context& context, StoredJob& job) {
  if (job.datasource_id.empty() || job.state != Job::State::ended || context.user().administrator) return;
  Json report = Json::parse(job.report);
  Json flows = report.value("flows", Json::array());
  report.erase("flows");
  HiddenInputs(context, context.catalog().datasource_by_id(job.datasource_id)).hide(report);
  for (Json& flow : flows) {
    const auto found = context.catalog().find_datasource(flow["datasource"]);
    if (!found || !can_see(context, *found)) continue;
    HiddenInputs(context, *found).hide(flow);
    report["flows"].push_back(flow);
  }
  job.report = json_line(report);
}

StoredJob visible_job(const Context& context, const std::string& id) {
  std::optional<StoredJob> job = JobTable(context.home()).find(id);
  if (!job || !can_see_job(context, *job)) {
    fail("unknown_job", fmt::format("there is no job {}.", in_quotes(id)),
         "A job is forgotten an hour after it ends. The datasource's runs tell how each refresh went.");
  }
  hide_unseen(context, *job);
  return std::move(*job);
}

}  // namespace

std::string job_text(const Job& job) {
  Json json = {{"id", job.id},
               {"action", action_name(job.kind)},
               {"datasource", job.datasource},
               {"actor", job.actor},
               {"queued_at", format_utc_timestamp(job.queued_at)},
               {"status", job.state == Job::State::queued ? "queued" : "running"}};
  if (job.state == Job::State::running) {
    json["progress"] = {{"label", job.progress.label}, {"done", job.progress.done}, {"total", job.progress.total}};
  }
  if (job.state != Job::State::ended) return json_line(json);
  json["status"] = Json::parse(job.report).at("status");
  return json_line_with(json, "report", job.report);
}

Job submit_job(const Context& context, const JobRequest& request) {
  StoredJob job{{.kind = request.kind, .datasource = request.datasource, .actor = context.actor()}};
  job.user_id = context.user().id;
  job.full = request.full;
  job.accept = request.accept;
  job.settings = request.settings;
  if (is_trial(request.kind)) {
    require_preview(context, request);
  } else if (request.kind == JobRequest::Kind::discover) {
    job.datasource = permitted_connection(context, request.datasource).name;
    // The child knows the user, but not that their token only reads.
    if (request.settings.at("apply")) require_writable(context);
  } else {
    const Capability needed = request.kind == JobRequest::Kind::cells ? Capability::view : Capability::run;
    const Datasource datasource = permitted_datasource(context, request.datasource, needed);
    if (job.is_recorded()) {
      require_run(context, datasource, action_name(request.kind), request.accept);
    } else if (request.kind == JobRequest::Kind::cells) {
      require_source_cells(context, datasource);
      audit_read(context, datasource.name, "source cells");
    } else {
      require_source(context, datasource);
    }
    job.datasource = datasource.name;
    job.datasource_id = datasource.id;
  }
  JobTable table(context.home());
  if (request.kind != JobRequest::Kind::refresh && table.unfinished_trials_of(job.user_id) >= kMostTrialsOfOneUser) {
    fail_later("too_many_jobs", fmt::format("you have {} previews and checks under way.", kMostTrialsOfOneUser),
               "Wait for them, or cancel some.");
  }
  if (!table.add(job)) {
    fail_later("already_running",
               fmt::format("a refresh of {} is already waiting or under way.", in_quotes(job.datasource)),
               "Try again when it has ended.");
  }
  return job;
}

Job show_job(const Context& context, const std::string& id) { return visible_job(context, id); }

std::string await_job(const Context& context, const std::string& id, const std::stop_token& stop) {
  StoredJob job = visible_job(context, id);
  try {
    for (; job.state != Job::State::ended; job = visible_job(context, id)) {
      context.home().clock().sleep(kSecond / 20, stop);
    }
  } catch (const Error&) {
    // The client is told that it failed, so the next server must not carry it out.
    JobTable(context.home()).cancel(job);
    throw;
  }
  const Json report = Json::parse(job.report);
  if (report.at("status") == "succeeded" || report.at("status") == "unchanged") return job.report;
  throw Error(report.contains("retry") ? Failure::try_later : Failure::failed, report.at("findings").get<Findings>());
}

std::vector<Job> list_jobs(const Context& context) {
  const std::vector<StoredJob> unfinished = JobTable(context.home()).unfinished();
  std::vector<Job> jobs;
  if (unfinished.empty()) return jobs;
  std::vector<std::string> ids;
  for (const StoredJob& job : unfinished) {
    if (!job.datasource_id.empty()) ids.push_back(job.datasource_id);
  }
  std::set<std::string> visible = {""};
  for (const Datasource& datasource : context.catalog().datasources_by_id(ids)) {
    if (can_see(context, datasource)) visible.insert(datasource.id);
  }
  for (const StoredJob& job : unfinished) {
    if (is_open_to(context, job) && visible.contains(job.datasource_id)) jobs.push_back(job);
  }
  return jobs;
}

Job cancel_job(const Context& context, const std::string& id) {
  StoredJob job = visible_job(context, id);
  require_writable(context);
  auto transaction = context.catalog().begin();
  if (job.kind == JobRequest::Kind::refresh) {
    const std::string name = context.catalog().datasource_by_id(job.datasource_id).name;
    require_capability(context, Capability::run, name);
    if (job.state != Job::State::ended) audit(context, "run.cancel", name);
  }
  if (job.state == Job::State::ended) return job;
  JobTable(context.home()).cancel(job);
  transaction.commit();
  return visible_job(context, id);
}

}  // namespace sheaf
