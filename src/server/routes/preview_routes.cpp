// Trying settings that are not saved yet: their first rows, the layouts that would fit, and one sheet cell by cell.
#include "app/jobs/jobs.h"
#include "app/jobs/uploads.h"
#include "base/limits.h"
#include "server/api/problem.h"
#include "server/routes/route_table.h"

namespace sheaf::server {
namespace {

template <JobRequest::Kind Kind>
Reply answer_trial(Call& call) {
  return call.accepted(
      submit_job(call.context(), {.kind = Kind, .datasource = call.body["name"], .settings = call.body}));
}

Reply answer_draft(Call& call) {
  try {
    limits().file_bytes.check(call.announced_size(), "the size of the file");
    const auto read = [&](const auto& take) { call.read_body(take); };
    return json_reply(save_upload_draft(call.context(), call.query["name"], call.query["file"], read));
  } catch (const Error& error) {
    if (error.findings().front().code != "limit_exceeded") throw;
    return problem_reply(413, error.findings());
  }
}

}  // namespace

// A job's report can have these shapes, and the routes below reply with jobs. So they are declared apart.
RouteSet preview_shapes() {
  return {
      .shapes = {
          {"Draft", "{id: string, file: string}"},
          {"Trial", "{name: string, settings: object, existing?: boolean, draft?: Draft}"},
          {"Sheet", "{name: string, hidden: boolean}"},
          {"Preview",
           "{datasource: string, status: 'succeeded'|'failed', dry_run: boolean, expansions: string[],"
           " files: {path: string, size: integer, modified_at: time|null}[], files_read: count,"
           " sheets: Sheet[], findings: Finding[], proved: object, columns: Column[], first_rows: object[]}"},
          {"FirstRows", "{columns: Column[], rows: (string|null)[][], row_count: count, findings: Finding[]}"},
          {"Layout", "{...FirstRows, description: string, settings: object, plain: boolean}"},
          {"Layouts", "{datasource: string, status: 'succeeded', findings: Finding[], layouts: Layout[]}"},
          {"SheetCell",
           "{cell: string, row: ordinal, column: count, text: string, number: boolean, bold: boolean, indent: count,"
           " role: 'none'|'value'|'header'|'label'|'section'|'title'|'total'|'left_out'}"},
          {"SheetPreview",
           "{...FirstRows, datasource: string, status: 'succeeded', files: string[], file: string, sheets: Sheet[],"
           " sheet: string, sheets_read: string[], cells: SheetCell[], merges: string[], has_more: boolean,"
           " totals: 'none'|'agree'|'disagree', origins: {cell: string, headers: string[]}[][],"
           " others: {file: string, rows: count, findings: Finding[]}[]}"}}};
}

RouteSet preview_routes() {
  const char* example = R"({"name": "Sales/returns", "settings": {"connection": "Sales/inbox", "path": "orders.csv"}})";
  return {"Previews",
          {},
          {{.method = "POST",
            .path = "/previews",
            .id = "previewDatasource",
            .summary = "Show the files, sheets and first rows that these settings would give.",
            .needs = "EDIT CONNECT",
            .body = "Trial",
            .reply = "PreviewJob",
            .status = 202,
            .example = example,
            .answer = answer_trial<JobRequest::Kind::preview>},
           {.method = "POST",
            .path = "/previews/layouts",
            .id = "proposeLayouts",
            .summary = "Propose up to three layouts. The given settings bind them.",
            .needs = "EDIT CONNECT",
            .body = "Trial",
            .reply = "LayoutsJob",
            .status = 202,
            .example = example,
            .answer = answer_trial<JobRequest::Kind::layouts>},
           {.method = "POST",
            .path = "/previews/sheet",
            .id = "previewSheet",
            .summary = "Show one sheet's cells with their roles, and whether the settings hold on the other files.",
            .needs = "EDIT CONNECT",
            .body = "{...Trial, file?: string, sheet?: string}",
            .reply = "SheetJob",
            .status = 202,
            .example = example,
            .answer = answer_trial<JobRequest::Kind::sheet>},
           {.method = "PUT",
            .path = "/previews/draft",
            .id = "saveDraft",
            .summary = "Keep the file in the body for a few hours, to preview it as an upload of this name.",
            .needs = "EDIT",
            .query = "{name: string, file: string}",
            .body = "bytes",
            .reply = "Draft",
            .example = "name=Sales/targets&file=targets.csv",
            .answer = answer_draft}}};
}

}  // namespace sheaf::server
