#include <limits>

#include "app/runs/runs.h"
#include "app/table_text.h"
#include "server/routes/fields.h"
#include "server/routes/route_table.h"

namespace sheaf::server {
namespace {

Reply answer_runs(Call& call) {
  const auto [offset, limit] = call.page_range();
  const std::vector<Run> runs = list_runs(call.context(), call.name(), std::numeric_limits<int>::max());
  Json items = Json::array();
  for (auto index = offset; index < std::min(offset + limit, std::ssize(runs)); ++index)
    items.push_back(run_json(runs[index]));
  return call.page(std::move(items), std::ssize(runs));
}

Reply answer_versions(Call& call) {
  Json all = Json::array();
  for (const Version& version : list_versions(call.context(), call.name())) {
    all.push_back({{"version", version.number},
                   {"run", version.run},
                   {"created_at", format_utc_timestamp(version.created_at)},
                   {"rows", version.rows},
                   {"columns", columns_json(version.columns)}});
  }
  return call.page(all);
}

Reply answer_diff(Call& call) {
  const DiffRequest request{given<std::int64_t>(call.query, "from"), given<std::int64_t>(call.query, "to"),
                            call.page_range().limit, call.effort()};
  return json_reply(diff_json(diff_versions(call.context(), call.name(), request)));
}

Reply answer_rollback(Call& call) {
  return call.report_of({.kind = JobRequest::Kind::rollback, .datasource = call.name(), .settings = call.body});
}

Reply answer_forget(Call& call) {
  return call.report_of({.kind = JobRequest::Kind::forget,
                         .datasource = call.name(),
                         .accept = call.body.value("accept", false),
                         .settings = call.body});
}

}  // namespace

RouteSet run_routes() {
  return {"Runs and versions",
          {{"RunStatus", "'running'|'succeeded'|'unchanged'|'failed'|'refused'|'cancelled'"},
           {"Delivery",
            "{connection: string, target: string, status: RunStatus, retry?: boolean, version: count, findings: "
            "Finding[]}"},
           {"Outcome",
            "{status: RunStatus, retry?: boolean, version: ordinal|null, rows: count,"
            " files: {matched: count, read: count, reused: count, skipped: count, stale: count, retained?: count},"
            " findings: Finding[], deliveries?: Delivery[]}"},
           {"Run",
            "{run: ordinal, id: string, action: string, actor: string, started_at: time, finished_at: time|null, "
            "...Outcome,"
            " known_findings: count}"},
           {"RunDetails", "{...Run, used_files: {file: string, tag: string, modified_at: time}[]}"},
           {"Report",
            "{datasource: string, ...Outcome, run?: ordinal, expansions?: string[],"
            " flows?: {datasource: string, ...Outcome, run?: ordinal}[]}"},
           {"Version", "{version: ordinal, run: ordinal, created_at: time, rows: count, columns: Column[]}"},
           {"Submission",
            "{state: 'received'|'stale'|'refused'|'missing', file?: string, modified_at?: time, finding?: Finding}"},
           {"SubmissionCell", "Submission|null"},
           {"Submissions",
            "{datasource: string, sender_variables: string[], period_variable: string, periods: string[],"
            " rows: {sender: string, cells: SubmissionCell[]}[]}"},
           {"DiffRow", "{file: string, sheet?: string, row: count, values: object}"},
           {"Diff",
            "{from: ordinal, to: ordinal,"
            " files: {change: 'added'|'removed'|'changed'|'renamed', file: string, old_file?: string}[],"
            " columns: {change: 'added'|'removed'|'retyped', column: string, old_type?: string, new_type?: string}[],"
            " rows: {added: count, removed: count, changed: count}, cells_changed: count,"
            " cells: {key: object, column: string, old: any, new: any, file: string, sheet?: string, cell?: string}[],"
            " added_rows: DiffRow[], removed_rows: DiffRow[], findings: Finding[]}"}},
          {{.method = "GET",
            .path = "/datasources/{name}/runs",
            .id = "listRuns",
            .summary = "The runs, the newest first.",
            .needs = "VIEW",
            .reply = "Page<Run>",
            .answer = answer_runs},
           {.method = "GET",
            .path = "/datasources/{name}/runs/{run}",
            .id = "showRun",
            .summary = "One run, with the files that it used.",
            .needs = "VIEW",
            .reply = "RunDetails",
            .answer =
                [](Call& call) {
                  return json_reply(run_details_json(show_run(call.context(), call.name(), call.number("run"))));
                }},
           {.method = "GET",
            .path = "/datasources/{name}/versions",
            .id = "listVersions",
            .summary = "The versions that are kept, the newest first.",
            .needs = "VIEW",
            .reply = "Page<Version>",
            .answer = answer_versions},
           {.method = "GET",
            .path = "/datasources/{name}/submissions",
            .id = "showSubmissions",
            .summary = "Who has sent what, by the variables of the path, as the last refresh found it.",
            .needs = "VIEW",
            .reply = "Submissions",
            .answer = [](Call& call) { return json_reply(show_submissions(call.context(), call.name())); }},
           {.method = "GET",
            .path = "/datasources/{name}/diff",
            .id = "diffVersions",
            .summary = "What differs between two versions; by default the last two.",
            .needs = "VIEW",
            .query = "{from?: ordinal, to?: ordinal, limit?: count}",
            .reply = "Diff",
            .answer = answer_diff},
           {.method = "POST",
            .path = "/datasources/{name}/rollback",
            .id = "rollBack",
            .summary = "Publish an earlier version again, and pause the schedule.",
            .needs = "EDIT",
            .body = "{version: ordinal}",
            .reply = "Report",
            .example = R"({"version": 1})",
            .answer = answer_rollback},
           {.method = "POST",
            .path = "/datasources/{name}/forget",
            .id = "forgetFile",
            .summary = "Drop the rows that came from one file.",
            .needs = "EDIT",
            .body = "{file: string, accept?: boolean}",
            .reply = "Report",
            .example = R"({"file": "orders.csv"})",
            .answer = answer_forget}}};
}

}  // namespace sheaf::server
