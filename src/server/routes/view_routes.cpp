// What screens show of a datasource: its rows, its columns' profiles, its lineage, and a finding's cells and cures.
#include "app/jobs/jobs.h"
#include "app/views/fixes.h"
#include "app/views/lineage.h"
#include "app/views/profile.h"
#include "app/views/rows.h"
#include "server/routes/fields.h"
#include "server/routes/route_table.h"

namespace sheaf::server {
namespace {

Reply answer_rows(Call& call) {
  return json_text_reply(datasource_rows(call.context(), rows_request(call), call.effort()));
}

Reply answer_origin(Call& call) {
  return json_reply(origin_of_value(call.context(), rows_request(call), call.query["column"], call.effort()));
}

Reply answer_profile(Call& call) {
  const PageRange range = call.page_range();
  const Profiles profiles = profile_columns(call.context(), {call.name(), range.offset, range.limit}, call.effort());
  Json page = Json::parse(call.page(profiles.items, profiles.columns).body);
  page.update({{"version", profiles.version}, {"rows", profiles.rows}});
  return json_reply(page);
}

Reply answer_lineage(Call& call) { return json_reply(lineage_of(call.context(), call.name())); }

Reply answer_cells(Call& call) {
  return call.accepted(
      submit_job(call.context(), {.kind = JobRequest::Kind::cells, .datasource = call.name(), .settings = call.body}));
}

Reply answer_fixes(Call& call) {
  return json_reply({{"fixes", fixes_for(call.context(), call.name(), call.body["finding"].get<Finding>())}});
}

Reply answer_form_fixes(Call& call) {
  return json_reply({{"fixes", fixes_for_settings(call.body["settings"], call.body["finding"].get<Finding>())}});
}

}  // namespace

RouteSet view_routes() {
  return {
      "Views",
      {{"Value", "string|number|boolean|null"},
       {"Profile",
        "{...Column, nulls: count, distinct: count, min: Value, max: Value, histogram: 'values'|'ranges', "
        "bars: {from: Value, to: Value, count: count}[]}"},
       {"Node", "{id: string, kind: 'source'|'datasource'|'flow'|'destination', name: string, connection?: string}"},
       {"Fix", "{label: string, settings: object}"}},
      {{.method = "GET",
        .path = "/datasources/{name}/rows",
        .id = "showRows",
        .summary = "A page of rows, sorted and filtered.",
        .needs = "VIEW",
        .query = "{offset?: count, limit?: count, version?: ordinal, sort?: string, descending?: boolean, "
                 "filters?: string}",
        .reply = "{...Rows, version: ordinal}",
        .answer = answer_rows},
       {.method = "GET",
        .path = "/datasources/{name}/origin",
        .id = "showOrigin",
        .summary = "The cell that a value came from. `offset` counts rows in the order and under the filters given.",
        .needs = "VIEW",
        .query = "{column: string, offset?: count, version?: ordinal, sort?: string, descending?: boolean, "
                 "filters?: string}",
        .reply = "{file: string, sheet: string, cell: string, row: count, old: boolean}",
        .example = "column=_file",
        .answer = answer_origin},
       {.method = "GET",
        .path = "/datasources/{name}/profile",
        .id = "showProfile",
        .summary = "What each column holds: nulls, distinct values, extremes and a histogram.",
        .needs = "VIEW",
        .query = "{offset?: count, limit?: count}",
        .reply = "{items: Profile[], total: count, next_offset: count|null, version: ordinal, rows: count}",
        .answer = answer_profile},
       {.method = "GET",
        .path = "/datasources/{name}/lineage",
        .id = "showLineage",
        .summary = "Where the rows come from, and where they go.",
        .needs = "VIEW",
        .reply = "{nodes: Node[], edges: {from: string, to: string}[]}",
        .answer = answer_lineage},
       {.method = "POST",
        .path = "/datasources/{name}/cells",
        .id = "showCells",
        .summary = "Read the source's cells around a finding, or a text file's first accents in `encoding`.",
        .needs = "VIEW CONNECT",
        .only_reads = true,
        .body = "{file?: string, sheet?: string, cell?: string, encoding?: string}",
        .reply = "CellsJob",
        .status = 202,
        .example = R"({"file": "stock.csv", "cell": "B2"})",
        .answer = answer_cells},
       {.method = "POST",
        .path = "/datasources/{name}/fixes",
        .id = "listFixes",
        .summary = "The changes of settings that would cure a finding.",
        .needs = "VIEW",
        .only_reads = true,
        .body = "{finding: Finding}",
        .reply = "{fixes: Fix[]}",
        .example = R"({"finding": {"severity": "warning", "code": "totals_row", "message": "", "remedy": ""}})",
        .answer = answer_fixes},
       {.method = "POST",
        .path = "/fixes",
        .id = "listFixesOfSettings",
        .summary = "The same for settings that are not saved yet.",
        .needs = "user",
        .only_reads = true,
        .body = "{finding: Finding, settings: object}",
        .reply = "{fixes: Fix[]}",
        .example = R"({"finding": {"severity": "warning", "code": "totals_row", "message": "", "remedy": ""},
                       "settings": {"path": "*.csv"}})",
        .answer = answer_form_fixes}}};
}

}  // namespace sheaf::server
