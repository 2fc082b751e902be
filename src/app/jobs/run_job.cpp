// The child's end of job_process.h.
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <fstream>

#include "app/connections/discover.h"
#include "app/datasources/datasources.h"
#include "app/datasources/previews.h"
#include "app/jobs/job_process.h"
#include "app/permissions.h"
#include "app/runs/runs.h"
#include "app/table_text.h"
#include "refresh/source_cells.h"
#include "store/job_table.h"
#include "store/snapshots.h"
#include "table/proposal/layout_json.h"

namespace sheaf {
namespace {

// One call, so that lines from several threads do not mix. If the server has gone, the stop is on its way.
void tell_server(const std::string& line) {
  std::fputs((line + "\n").c_str(), stdout);
  std::fflush(stdout);
}

// When cores or memory run short, the server's replies come first.
void give_way_to_server() {
  constexpr int kNiceness = 10;
  ::prctl(PR_SET_NAME, "sheaf");
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  ::setpriority(PRIO_PROCESS, 0, kNiceness);
  std::ofstream("/proc/self/oom_score_adj") << 1000;
}

std::string discovery_report(const Context& context, const StoredJob& job, const Effort& effort) {
  const Discovery discovery = discover(context, {job.datasource, job.settings.at("settings")}, effort);
  Json report = discovery;
  report["status"] = "succeeded";
  if (job.settings.at("apply")) report["changes"] = apply_discovery(context, discovery);
  return json_line(report);
}

std::string trial_report(const Context& context, const StoredJob& job, const Effort& effort) {
  const Json& body = job.settings;
  Trial trial{job.datasource, body.at("settings"), body.value("existing", false)};
  if (body.contains("draft")) {
    trial.draft = open_draft(context.home(), job.user_id, body["draft"]["id"], body["draft"]["file"], effort.stop);
  }
  if (job.kind == JobRequest::Kind::preview)
    return preview_text(trial.name, preview_datasource(context, trial, effort));
  Json report = {{"datasource", trial.name}, {"status", "succeeded"}, {"findings", Json::array()}};
  if (job.kind == JobRequest::Kind::layouts) {
    report["layouts"] = propose_datasource_layouts(context, trial, effort);
  } else {
    report.update(
        Json(preview_datasource_sheet(context, trial, {body.value("file", ""), body.value("sheet", "")}, effort)));
  }
  return json_line(report);
}

std::string job_report(const std::shared_ptr<Home>& home, const StoredJob& job, const Effort& effort) {
  const auto show = [](std::string_view label, std::int64_t done, std::int64_t total) {
    tell_server(json_line(Json::array({label, done, total})));
  };
  if (is_trial(job.kind)) {
    show("reading the first rows", 0, 0);
    return trial_report(user_context(home, job.user_id), job, effort);
  }
  if (job.kind == JobRequest::Kind::discover) return discovery_report(user_context(home, job.user_id), job, effort);
  const Datasource datasource = home->catalog().datasource_by_id(job.datasource_id);
  // The process of the worker that had this job before can outlive that worker.
  while (job.interruptions > 0 && job.is_recorded() && Lease::is_held(*home, storage_folder(datasource))) {
    show("waiting for an earlier attempt to end", 0, 0);
    system_clock().sleep(250 * kMillisecond, effort.stop);
  }
  const RunRequest request{
      .actor = job.actor, .job = job.id, .full = job.full, .accept = job.accept, .effort = effort, .progress = show};
  if (job.is_scheduled()) {
    const std::optional<Context> author = find_author(*home, datasource);
    if (!author) throw Error(Failure::failed, author_gone(datasource));
    return json_line(report_json(refresh_on_schedule(*author, datasource, request)));
  }
  const Context context = user_context(home, job.user_id);
  if (job.kind == JobRequest::Kind::cells) {
    require_source_cells(context, permitted_datasource(context, datasource.name, Capability::view));
    Json report = {{"datasource", datasource.name}, {"status", "succeeded"}, {"findings", Json::array()}};
    const Place place = job.settings.get<Finding>().place;
    report.update(job.settings.contains("encoding")
                      ? cells_in_encoding(*home, datasource, place, job.settings["encoding"], effort)
                      : cells_around(*home, datasource, place, effort));
    return json_line(report);
  }
  if (job.kind == JobRequest::Kind::rollback) {
    return json_line(report_json(roll_back(context, datasource.name, job.settings.at("version"), request)));
  }
  if (job.kind == JobRequest::Kind::forget) {
    return json_line(report_json(forget_file(context, datasource.name, job.settings.at("file"), request)));
  }
  const auto run = job.kind == JobRequest::Kind::check ? check_datasource : refresh_datasource;
  return json_line(report_json(run(context, datasource.name, request)));
}

}  // namespace

void run_job(const std::string& home, const std::string& id, const std::stop_token& stop) {
  give_way_to_server();
  std::optional<StoredJob> job;
  try {
    const auto opened = std::make_shared<Home>(home);
    job = JobTable(*opened).find(id);
    if (!job) return;  // It went with its datasource.
    tell_server(job_report(opened, *job, {available_cores(), stop}));
  } catch (const Error& error) {
    tell_server(stopped_report(job.value_or(StoredJob()), error));
  }
}

}  // namespace sheaf
