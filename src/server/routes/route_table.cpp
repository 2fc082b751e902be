#include "server/routes/route_table.h"

namespace sheaf::server {
namespace {

RouteSet shared_shapes() {
  return {.shapes = {
              {"Finding",
               "{severity: 'error'|'warning'|'notice', code: string, message: string, remedy: string, file?: string,"
               " sheet?: string, cell?: string, column?: string, count?: integer, known?: boolean, missing?: object[],"
               " fixes?: {label: string, settings: object, scope: 'datasource'|'file'|'request'|'action', action?: "
               "string}[]}"},
              {"Problem",
               "{type: string, title: string, status: integer, detail: string, code: string, findings: Finding[]}"},
              {"Change",
               "{datasource?: string, connection?: string, folder?: string, channel?: string,"
               " status: 'created'|'updated'|'unchanged'|'moved'|'removed', changed: string[], findings: Finding[]}"},
              {"Column", "{name: string, type: string}"},
              {"Rows", "{columns: Column[], rows: (string|number|boolean|null)[][], offset: count, total: count}"},
          }};
}

}  // namespace

std::vector<RouteSet> route_table() {
  return {
      shared_shapes(),   setting_routes(),    folder_routes(),  session_routes(), user_routes(),    connection_routes(),
      run_routes(),      datasource_routes(), preview_shapes(), job_routes(),     preview_routes(), view_routes(),
      contract_routes(), sql_routes(),        channel_routes(), restore_routes(),
  };
}

}  // namespace sheaf::server
