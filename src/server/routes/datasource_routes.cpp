#include "app/datasources/datasources.h"
#include "app/runs/runs.h"
#include "app/table_text.h"
#include "app/views/recipes.h"
#include "app/views/rows.h"
#include "definition/source_types.h"
#include "server/routes/fields.h"
#include "server/routes/route_table.h"

namespace sheaf::server {
namespace {

Json summary_json(const DatasourceState& state) {
  const Datasource& datasource = state.datasource;
  Json json = state;
  json["id"] = datasource.id;
  json["source"] = source_type_of(datasource).name;
  json["kind"] = source_type_of(datasource).kind;
  json["description"] = datasource.definition.description;
  json["schedule"] = state.schedule ? Json(*state.schedule) : Json();
  return json;
}

Reply answer_datasources(Call& call) {
  const auto [offset, limit] = call.page_range();
  const DatasourcePage page =
      page_of_datasources(call.context(), {call.query.value("folder", ""), call.query.value("search", ""),
                                           static_cast<std::size_t>(offset), static_cast<std::size_t>(limit)});
  Json items = Json::array();
  for (const DatasourceState& state : page.states) items.push_back(summary_json(state));
  return call.page(std::move(items), static_cast<std::int64_t>(page.total));
}

Reply answer_datasource(Call& call) {
  DatasourceState state = show_datasource(call.context(), call.name());
  Json json = summary_json(state);
  state.declaration.erase("name");
  json["settings"] = state.declaration;
  json["columns"] = state.version ? columns_json(state.version->columns) : Json::array();
  json["problems"] = state.health.problems();
  json["last_run"] = state.last_run ? run_json(*state.last_run) : Json();
  return json_reply(json);
}

Reply answer_edit_datasource(Call& call) {
  const Json& body = call.body;
  return json_reply(edit_datasource(call.context(), call.name(),
                                    {.settings = body.value("settings", Json::object()),
                                     .expected = body.value("expected", Json::object()),
                                     .repoint = body.value("repoint", false),
                                     .take_over = body.value("take_over", false)}));
}

Reply answer_recipes(Call& call) {
  Json items = Json::array();
  for (const auto& [tool, title, steps, text] : recipes_for(call.context(), call.name(), call.services.address)) {
    items.push_back({{"tool", tool}, {"title", title}, {"steps", steps}, {"text", text}});
  }
  return call.page(items);
}

Reply answer_export(Call& call) {
  const RowsRequest view = rows_request(call);
  const ExportRequest request{view.datasource, view.version, {call.format(), csv_dialect(call.query)}};
  return download_table(call.name(), request.options.format,
                        [context = call.context(), request, view, effort = call.effort()](const ByteSink& sink) {
                          if (view.sort.empty() && view.filters.empty()) {
                            export_datasource(context, request, sink, effort);
                          } else {
                            export_rows(context, view, request.options, sink, effort);
                          }
                        });
}

}  // namespace

RouteSet datasource_routes() {
  return {
      "Datasources",
      {{"Recipe", "{tool: string, title: string, steps: string, text: string}"},
       {"Schedule",
        "{cron: string, timezone: string, state: 'on'|'paused'|'waiting'|'off', next: time[], findings?: Finding[]}"},
       {"Health",
        "'schedule_off'|'failing'|'refused'|'undelivered'|'input_failing'|'overdue'|'paused'|'warning'|'new'"
        "|'healthy'"},
       {"DatasourceSummary",
        "{id: string, name: string, kind: 'import'|'upload'|'flow', source: string, connection: string|null,"
        " description: string, author: string|null, health: Health,"
        " status: 'new'|RunStatus, version: ordinal|null, rows: count|null, last_refresh: time|null, warnings: count,"
        " overdue: boolean, schedule: Schedule|null, schedule_paused: boolean,"
        " can: ('refresh'|'read_source'|'edit'|'edit_reading')[]}"},
       {"Datasource",
        "{...DatasourceSummary, settings: object, columns: Column[], problems: Finding[], last_run: Run|null}"}},
      {{.method = "GET",
        .path = "/datasources",
        .id = "listDatasources",
        .summary = "The datasources that the user may see, in and below `folder`.",
        .needs = "user",
        .query = "{folder?: string, search?: string}",
        .reply = "Page<DatasourceSummary>",
        .answer = answer_datasources},
       {.method = "POST",
        .path = "/datasources",
        .id = "addDatasource",
        .summary = "Create a datasource, without refreshing it. `connection` is among the settings.",
        .needs = "EDIT CONNECT",
        .body = "{name: string, settings: object}",
        .reply = "Change",
        .status = 201,
        .example = R"({"name": "Sales/returns", "settings": {"connection": "Sales/inbox", "path": "orders.csv"}})",
        .answer =
            [](Call& call) {
              return json_reply(add_datasource(call.context(), call.body["name"], call.body["settings"]));
            }},
       {.method = "GET",
        .path = "/datasources/{name}",
        .id = "showDatasource",
        .summary = "One datasource, with its settings, columns and last run.",
        .needs = "VIEW",
        .reply = "Datasource",
        .answer = answer_datasource},
       {.method = "PATCH",
        .path = "/datasources/{name}",
        .id = "editDatasource",
        .summary = "Change settings. Those of reading take CONNECT too; `schedule` takes only what a refresh does.",
        .needs = "EDIT",
        .body = "{settings?: object, expected?: object, repoint?: boolean, take_over?: boolean}",
        .reply = "Change",
        .example = R"({"settings": {"description": "One row for each order."}})",
        .answer = answer_edit_datasource},
       {.method = "POST",
        .path = "/datasources/{name}/move",
        .id = "moveDatasource",
        .summary = "Rename a datasource. A name that ends with a slash is a folder.",
        .needs = "EDIT",
        .body = "{to: string}",
        .reply = "Change",
        .example = R"({"to": "Sales/old_orders"})",
        .answer = [](Call& call) { return json_reply(move_datasource(call.context(), call.name(), call.body["to"])); }},
       {.method = "DELETE",
        .path = "/datasources/{name}",
        .id = "deleteDatasource",
        .summary = "Delete a datasource, with its versions and runs.",
        .needs = "EDIT",
        .reply = "Change",
        .answer = [](Call& call) { return json_reply(delete_datasource(call.context(), call.name())); }},
       {.method = "GET",
        .path = "/datasources/{name}/rows.{format}",
        .id = "exportRows",
        .summary = "All rows as a file, or those that pass `filters`.",
        .needs = "VIEW",
        .query = "{version?: ordinal, raw?: boolean, csv_delimiter?: string, decimal_comma?: boolean,"
                 " sort?: string, descending?: boolean, filters?: string}",
        .reply = "bytes",
        .answer = answer_export},
       {.method = "GET",
        .path = "/datasources/{name}/recipes",
        .id = "listRecipes",
        .summary = "Text to paste into Power BI, Excel, Python, DuckDB and dbt, so that they read this table.",
        .needs = "VIEW",
        .reply = "Page<Recipe>",
        .answer = answer_recipes}}};
}

}  // namespace sheaf::server
