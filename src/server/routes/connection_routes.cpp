#include "app/connections/connections.h"
#include "app/connections/discover.h"
#include "app/connections/explore.h"
#include "app/connections/login.h"
#include "server/routes/fields.h"
#include "server/routes/route_table.h"

namespace sheaf::server {
namespace {

// With the settings apart, as a request gives them.
Json connection_json(const ConnectionState& state) {
  Json json = state;
  for (const auto& setting : state.connection.settings.items()) json.erase(setting.key());
  json["settings"] = state.connection.settings;
  return json;
}

Reply answer_connections(Call& call) {
  Json all = Json::array();
  for (const ConnectionState& state : list_connections(call.context())) all.push_back(connection_json(state));
  return call.page(all);
}

Reply answer_edit_connection(Call& call) {
  const ConnectionEdit edit{.settings = call.body.value("settings", Json::object()),
                            .new_name = given<std::string>(call.body, "name"),
                            .expected = call.body.value("expected", Json::object())};
  return json_reply(edit_connection(call.context(), call.name(), edit, {}));
}

Reply answer_browse(Call& call) {
  const BrowseRequest request{call.name(), call.query.value("place", ""), call.query.value("search", "")};
  return call.page(browse_connection(call.context(), request, call.effort().stop).entries);
}

// It reads files, so it runs in a child process.
Reply answer_discover(Call& call) {
  const Json settings = {
      {"settings", check_settings(discovery_settings(), call.body.value("settings", Json::object()))},
      {"apply", call.body.value("apply", false)}};
  return call.report_of({.kind = JobRequest::Kind::discover, .datasource = call.name(), .settings = settings});
}

Reply answer_begin_login(Call& call) {
  return json_reply({{"address", begin_login(call.context(), call.name(), call.body["redirect_uri"]).address}});
}

Reply answer_complete_login(Call& call) {
  return json_reply(
      {{"connection", complete_login(call.context(), call.body["query"].get<std::string>(), call.services.stop)}});
}

Reply answer_begin_device_login(Call& call) {
  const DeviceLogin login = begin_device_login(call.context(), call.name(), call.services.stop);
  return json_reply({{"page", login.page}, {"user_code", login.user_code}, {"ticket", login.ticket}});
}

Reply answer_complete_device_login(Call& call) {
  return json_reply({{"connection", complete_device_login(call.context(), call.body["ticket"], call.services.stop)}});
}

}  // namespace

RouteSet connection_routes() {
  return {
      "Connections",
      {{"Connection",
        "{name: string, type: string, settings: object, secrets: string[], datasources: string[],"
        " readable: boolean, writable: boolean, authorization?: {authorized: boolean, by?: string, at?: time},"
        " can: ('use'|'test'|'edit'|'move')[]}"},
       {"ConnectionTest",
        "{connection: string, status: 'succeeded'|'failed', retry?: boolean,"
        " steps: {name: string, passed: boolean, detail: string}[], findings: Finding[]}"},
       {"Entry",
        "{kind: 'folder'|'file', path: string, size: integer, modified_at: time}"
        " | {kind: 'spreadsheet'|'list', name: string, id: string, modified_at: time}"
        " | {kind: 'tab', name: string, id: integer, hidden: boolean, rows: count, columns: count}"},
       {"Proposal",
        "{name: string, state: 'new'|'known'|'changed', files: count, columns: Column[], new_columns: string[],"
        " datasource: object}"},
       {"Discovery",
        "{connection: string, status: 'succeeded', tables: Proposal[], stale: string[], findings: Finding[],"
        " changes?: Change[]}"}},
      {{.method = "GET",
        .path = "/connections",
        .id = "listConnections",
        .summary = "The connections that the user may see.",
        .needs = "user",
        .reply = "Page<Connection>",
        .answer = answer_connections},
       {.method = "POST",
        .path = "/connections",
        .id = "addConnection",
        .summary = "Create a connection. `type` is among the settings.",
        .needs = "CONNECT",
        .body = "{name: string, settings: object}",
        .reply = "Change",
        .status = 201,
        .example = R"({"name": "Sales/site", "settings": {"type": "sharepoint", "auth": "user", "client_id": "CLIENT",
                       "tenant_id": "TENANT", "url": "https://contoso.sharepoint.com/sites/Sales"}})",
        .answer =
            [](Call& call) {
              return json_reply(add_connection(call.context(), call.body["name"], call.body["settings"], {}));
            }},
       {.method = "GET",
        .path = "/connections/{name}",
        .id = "showConnection",
        .summary = "One connection, without its secrets.",
        .needs = "CONNECT",
        .reply = "Connection",
        .answer = [](Call& call) { return json_reply(connection_json(show_connection(call.context(), call.name()))); }},
       {.method = "PATCH",
        .path = "/connections/{name}",
        .id = "editConnection",
        .summary = "Change or move a connection. For its owner, CONNECT is enough.",
        .needs = "MANAGE",
        .body = "{settings?: object, name?: string, expected?: object}",
        .reply = "Change",
        .example = R"({"name": "Sales/intake"})",
        .answer = answer_edit_connection},
       {.method = "DELETE",
        .path = "/connections/{name}",
        .id = "deleteConnection",
        .summary = "Delete a connection that nothing uses. For its owner, CONNECT is enough.",
        .needs = "MANAGE",
        .reply = "Change",
        .answer = [](Call& call) { return json_reply(delete_connection(call.context(), call.name())); }},
       {.method = "POST",
        .path = "/connections/{name}/test",
        .id = "testConnection",
        .summary = "Try a connection step by step.",
        .needs = "CONNECT",
        .reply = "ConnectionTest",
        .answer =
            [](Call& call) { return json_reply(test_connection(call.context(), call.name(), call.effort().stop)); }},
       {.method = "GET",
        .path = "/connections/{name}/browse",
        .id = "browseConnection",
        .summary = "A folder's files, a site's lists, an account's spreadsheets, or the tabs of one.",
        .needs = "CONNECT",
        .query = "{place?: string, search?: string}",
        .reply = "Page<Entry>",
        .answer = answer_browse},
       {.method = "POST",
        .path = "/connections/{name}/discover",
        .id = "discoverTables",
        .summary = "Propose a datasource for each table. `apply` saves them, which takes EDIT.",
        .needs = "CONNECT",
        .only_reads = true,
        .body = "{settings?: object, apply?: boolean}",
        .reply = "Discovery",
        .example = R"({"settings": {"format": "csv"}})",
        .answer = answer_discover},
       {.method = "POST",
        .path = "/connections/{name}/login",
        .id = "beginLogin",
        .summary = "Begin a sign-in to Microsoft: the address for the browser. For the owner, CONNECT is enough.",
        .needs = "MANAGE",
        .body = "{redirect_uri: string}",
        .reply = "{address: string}",
        .example = R"({"redirect_uri": "http://localhost:8470/authorized"})",
        .answer = answer_begin_login},
       {.method = "POST",
        .path = "/login",
        .id = "completeLogin",
        .summary = "Complete one's own sign-in, with the query that reached `redirect_uri`.",
        .needs = "user",
        .body = "{query: string}",
        .reply = "{connection: string}",
        .example = R"({"query": "code=CODE&state=STATE"})",
        .answer = answer_complete_login},
       {.method = "POST",
        .path = "/connections/{name}/device-login",
        .id = "beginDeviceLogin",
        .summary = "Begin a sign-in to Microsoft with a code. For the owner, CONNECT is enough.",
        .needs = "MANAGE",
        .reply = "{page: string, user_code: string, ticket: string}",
        .answer = answer_begin_device_login},
       {.method = "POST",
        .path = "/device-login",
        .id = "completeDeviceLogin",
        .summary = "Wait until the user has entered the code, and save the sign-in.",
        .needs = "user",
        .body = "{ticket: string}",
        .reply = "{connection: string}",
        .example = R"({"ticket": "TICKET"})",
        .answer = answer_complete_device_login}}};
}

}  // namespace sheaf::server
