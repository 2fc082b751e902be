#include "app/accounts/folders.h"
#include "server/routes/route_table.h"

namespace sheaf::server {
namespace {

Reply answer_add_grant(Call& call) {
  return json_reply(
      add_grant(call.context(), {.folder = call.body["folder"],
                                 .capability = parse_capability(call.body["capability"].get<std::string>()),
                                 .user = call.body.value("user", ""),
                                 .group = call.body.value("group", "")}));
}

}  // namespace

RouteSet folder_routes() {
  return {"Folders and grants",
          {{"Capability", "'VIEW'|'RUN'|'EDIT'|'CONNECT'|'MANAGE'"},
           {"Folder", "{name: string, capabilities: Capability[]}"},
           {"Grant", "{id: string, folder: string, capability: Capability, user: string|null, group: string|null}"}},
          {{.method = "GET",
            .path = "/folders",
            .id = "listFolders",
            .summary = "The folders that the user may see. The top one has an empty name.",
            .needs = "user",
            .reply = "Page<Folder>",
            .answer = [](Call& call) { return call.page(list_folders(call.context())); }},
           {.method = "POST",
            .path = "/folders",
            .id = "addFolder",
            .summary = "Create a folder.",
            .needs = "MANAGE",
            .body = "{name: string}",
            .reply = "Change",
            .status = 201,
            .example = R"({"name": "Sales/Export"})",
            .answer = [](Call& call) { return json_reply(add_folder(call.context(), call.body["name"])); }},
           {.method = "POST",
            .path = "/folders/{name}/move",
            .id = "moveFolder",
            .summary = "Move or rename a folder, with all that it holds.",
            .needs = "MANAGE",
            .body = "{to: string}",
            .reply = "Change",
            .example = R"({"to": "Sales/Archive"})",
            .answer = [](Call& call) { return json_reply(move_folder(call.context(), call.name(), call.body["to"])); }},
           {.method = "DELETE",
            .path = "/folders/{name}",
            .id = "deleteFolder",
            .summary = "Delete an empty folder.",
            .needs = "MANAGE",
            .reply = "Change",
            .answer = [](Call& call) { return json_reply(delete_folder(call.context(), call.name())); }},
           {.method = "GET",
            .path = "/grants",
            .id = "listGrants",
            .summary = "The grants on the folders that the user manages.",
            .needs = "user",
            .reply = "Page<Grant>",
            .answer = [](Call& call) { return call.page(list_grants(call.context())); }},
           {.method = "POST",
            .path = "/grants",
            .id = "addGrant",
            .summary = "Give a user or a group a capability on a folder.",
            .needs = "MANAGE",
            .body = "{folder: string, capability: Capability, user?: string, group?: string}",
            .reply = "Grant",
            .status = 201,
            .example = R"({"folder": "Sales", "capability": "RUN", "user": "bruno"})",
            .answer = answer_add_grant},
           {.method = "DELETE",
            .path = "/grants/{id}",
            .id = "deleteGrant",
            .summary = "Take a grant away.",
            .needs = "MANAGE",
            .reply = "Grant",
            .answer = [](Call& call) { return json_reply(delete_grant(call.context(), {.id = call.path["id"]})); }},
           {.method = "GET",
            .path = "/grantees",
            .id = "listGrantees",
            .summary = "The names that a grant can be given to.",
            .needs = "MANAGE",
            .reply = "{users: string[], groups: string[]}",
            .answer = [](Call& call) { return json_reply(list_grantees(call.context())); }}}};
}

}  // namespace sheaf::server
