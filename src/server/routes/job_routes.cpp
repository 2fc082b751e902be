#include "app/jobs/jobs.h"
#include "app/jobs/uploads.h"
#include "base/limits.h"
#include "server/api/problem.h"
#include "server/routes/route_table.h"

namespace sheaf::server {
namespace {

Reply answer_run(const Call& call, JobRequest::Kind kind) {
  return call.accepted(submit_job(
      call.context(), {kind, call.name(), call.body.value("full", false), call.body.value("accept", false)}));
}

Reply answer_upload(Call& call) {
  Upload upload(call.context(), call.name(), call.query["file"], call.query.value("settings", Json::object()));
  try {
    limits().file_bytes.check(call.announced_size(), "the size of the file");
    call.read_body([&](std::string_view bytes) { upload.write(bytes); });
  } catch (const Error& error) {
    if (error.findings().front().code != "limit_exceeded") throw;
    return problem_reply(413, error.findings());
  }
  return call.accepted(upload.submit(call.query.value("accept", false)));
}

Reply answer_jobs(Call& call) {
  Json all = Json::array();
  for (const Job& job : list_jobs(call.context())) all.push_back(Json::parse(job_text(job)));
  return call.page(all);
}

}  // namespace

RouteSet job_routes() {
  return {
      "Jobs",
      {{"Cells",
        "{datasource: string, status: 'succeeded', findings: Finding[], file: string, sheet: string, cell: string|null,"
        " url: string|null, columns: string[], rows: {number: ordinal, cells: (string|null)[]}[]}"},
       {"Stopped", "{datasource: string, status: 'failed'|'cancelled', retry?: boolean, findings: Finding[]}"},
       {"Job",
        "{id: string, action: 'refresh'|'check'|'preview'|'discover'|'cells'|'rollback'|'forget'|'layouts'|'sheet',"
        " datasource: string, actor: string,"
        " queued_at: time, status: 'queued'|RunStatus, progress?: {label: string, done: count, total: count},"
        " report?: Report|Preview|Layouts|SheetPreview|Discovery|Cells|Stopped}"},
       {"RunJob", "{...Job, report?: Report|Stopped}"},

       {"PreviewJob", "{...Job, report?: Preview|Stopped}"},
       {"LayoutsJob", "{...Job, report?: Layouts|Stopped}"},
       {"SheetJob", "{...Job, report?: SheetPreview|Stopped}"},
       {"CellsJob", "{...Job, report?: Cells|Stopped}"}},
      {{.method = "POST",
        .path = "/datasources/{name}/refresh",
        .id = "refreshDatasource",
        .summary = "Read what changed, and publish a new version. `accept` takes EDIT.",
        .needs = "RUN CONNECT",
        .body = "{full?: boolean, accept?: boolean}",
        .reply = "RunJob",
        .status = 202,
        .answer = [](Call& call) { return answer_run(call, JobRequest::Kind::refresh); }},
       {.method = "POST",
        .path = "/datasources/{name}/check",
        .id = "checkDatasource",
        .summary = "Read every file as a refresh would, and change nothing.",
        .needs = "RUN CONNECT",
        .body = "{full?: boolean, accept?: boolean}",
        .reply = "RunJob",
        .status = 202,
        .answer = [](Call& call) { return answer_run(call, JobRequest::Kind::check); }},
       {.method = "PUT",
        .path = "/datasources/{name}/upload",
        .id = "uploadFile",
        .summary = "Make the next version from the file in the body. The datasource is created if need be.",
        .needs = "EDIT",
        .query = "{file: string, settings?: object, accept?: boolean}",
        .body = "bytes",
        .reply = "RunJob",
        .status = 202,
        .example = "file=targets.csv",
        .answer = answer_upload},
       {.method = "GET",
        .path = "/jobs",
        .id = "listJobs",
        .summary = "The jobs that wait or run, the oldest first.",
        .needs = "user",
        .reply = "Page<Job>",
        .answer = answer_jobs},
       {.method = "GET",
        .path = "/jobs/{id}",
        .id = "showJob",
        .summary = "A job's progress, and for an hour after its end its report.",
        .needs = "VIEW",
        .reply = "Job",
        .answer = [](Call& call) { return json_text_reply(job_text(show_job(call.context(), call.path["id"]))); }},
       {.method = "POST",
        .path = "/jobs/{id}/cancel",
        .id = "cancelJob",
        .summary = "Stop a job. The current version stays.",
        .needs = "RUN",
        .reply = "Job",
        .answer = [](Call& call) {
          const Job job = cancel_job(call.context(), call.path["id"]);
          call.services.wake_queue();
          return json_text_reply(job_text(job));
        }}}};
}

}  // namespace sheaf::server
