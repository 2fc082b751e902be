#include <algorithm>

#include "app/accounts/sessions.h"
#include "app/accounts/users.h"
#include "app/audit.h"
#include "server/routes/fields.h"
#include "server/routes/route_table.h"

namespace sheaf::server {
namespace {

using Names = std::vector<std::string>;

Reply answer_add_user(Call& call) {
  return json_reply(add_user(call.context(), {call.body["name"], given<std::string>(call.body, "password"),
                                              call.body.value("administrator", false)}));
}

Reply answer_edit_user(Call& call) {
  const UserEdit edit{given<std::string>(call.body, "name"), given<bool>(call.body, "administrator"),
                      given<bool>(call.body, "disabled"), call.body.value("expected", Json::object())};
  return json_reply(edit_user(call.context(), call.name(), edit));
}

Reply answer_edit_group(Call& call) {
  const GroupEdit edit{given<Names>(call.body, "members"), call.body.value("add", Names()),
                       call.body.value("remove", Names()), given<Names>(call.body, "expected"),
                       given<Names>(call.body, "sso_groups")};
  return json_reply(edit_group(call.context(), call.name(), edit));
}

AuditFilter audit_filter(const Call& call) {
  const Json& query = call.query;
  const auto since = given<std::string>(query, "since");
  return {.actor = query.value("actor", ""),
          .action = query.value("action", ""),
          .object = query.value("object", ""),
          .since = since ? parse_since(*since, call.services.home->clock().now()) : 0,
          .before = query.value("before", std::int64_t{0}),
          .most = call.page_range().limit + 1};
}

Reply answer_export_audit(Call& call) {
  const OutputOptions options{call.format()};
  return download_table("audit", options.format,
                        [context = call.context(), filter = audit_filter(call), options, effort = call.effort()](
                            const ByteSink& sink) { export_audit(context, filter, options, sink, effort); });
}

Reply answer_audit(Call& call) {
  const std::int64_t limit = call.page_range().limit;
  std::vector<AuditEntry> entries = list_audit(call.context(), audit_filter(call));
  const bool more = std::ssize(entries) > limit;
  if (more) entries.pop_back();
  return json_reply({{"items", entries}, {"next_before", more ? Json(entries.back().number) : Json()}});
}

}  // namespace

RouteSet user_routes() {
  return {
      "Users, groups and the audit log",
      {{"User",
        "{name: string, administrator: boolean, disabled: boolean, groups: string[], sso: boolean, created_at: time}"},
       {"Group", "{name: string, members: string[], sso_groups: string[]}"},
       {"AuditEntry",
        "{number: ordinal, at: time, actor: string, action: string, object: string, detail: string,"
        " objects: {id: string, name: string}[]}"}},
      {{.method = "GET",
        .path = "/users",
        .id = "listUsers",
        .summary = "All users.",
        .needs = "administrator",
        .reply = "Page<User>",
        .answer = [](Call& call) { return call.page(list_users(call.context())); }},
       {.method = "POST",
        .path = "/users",
        .id = "addUser",
        .summary = "Create a user. Without a password, they can only use tokens.",
        .needs = "administrator",
        .body = "{name: string, password?: string, administrator?: boolean}",
        .reply = "User",
        .status = 201,
        .example = R"({"name": "carla"})",
        .answer = answer_add_user},
       {.method = "GET",
        .path = "/users/{name}",
        .id = "showUser",
        .summary = "One user.",
        .needs = "administrator",
        .reply = "User",
        .answer = [](Call& call) { return json_reply(show_user(call.context(), call.name())); }},
       {.method = "PATCH",
        .path = "/users/{name}",
        .id = "editUser",
        .summary = "Rename, promote or disable a user.",
        .needs = "administrator",
        .body = "{name?: string, administrator?: boolean, disabled?: boolean,"
                " expected?: {name?: string, administrator?: boolean, disabled?: boolean}}",
        .reply = "User",
        .example = R"({"disabled": true})",
        .answer = answer_edit_user},
       {.method = "PUT",
        .path = "/users/{name}/password",
        .id = "resetPassword",
        .summary = "Set a user's password, and end their sessions.",
        .needs = "administrator",
        .body = "{password: string}",
        .reply = "User",
        .example = R"({"password": "a few other words"})",
        .answer =
            [](Call& call) { return json_reply(reset_password(call.context(), call.name(), call.body["password"])); }},
       {.method = "DELETE",
        .path = "/users/{name}",
        .id = "deleteUser",
        .summary = "Delete a user, with their grants and tokens.",
        .needs = "administrator",
        .reply = "User",
        .answer = [](Call& call) { return json_reply(delete_user(call.context(), call.name())); }},
       {.method = "GET",
        .path = "/groups",
        .id = "listGroups",
        .summary = "All groups.",
        .needs = "administrator",
        .reply = "Page<Group>",
        .answer = [](Call& call) { return call.page(list_groups(call.context())); }},
       {.method = "POST",
        .path = "/groups",
        .id = "addGroup",
        .summary = "Create a group.",
        .needs = "administrator",
        .body = "{name: string, members?: string[], sso_groups?: string[]}",
        .reply = "Group",
        .status = 201,
        .example = R"({"name": "buyers", "members": ["bruno"]})",
        .answer =
            [](Call& call) {
              return json_reply(add_group(call.context(), call.body["name"],
                                          {.members = given<Names>(call.body, "members"),
                                           .sso_groups = given<Names>(call.body, "sso_groups")}));
            }},
       {.method = "GET",
        .path = "/groups/{name}",
        .id = "showGroup",
        .summary = "One group.",
        .needs = "administrator",
        .reply = "Group",
        .answer = [](Call& call) { return json_reply(show_group(call.context(), call.name())); }},
       {.method = "PATCH",
        .path = "/groups/{name}",
        .id = "editGroup",
        .summary = "Replace, add or remove members, or set the groups of single sign-on whose members belong.",
        .needs = "administrator",
        .body = "{members?: string[], add?: string[], remove?: string[], expected?: string[], sso_groups?: string[]}",
        .reply = "Group",
        .example = R"({"add": ["bruno"]})",
        .answer = answer_edit_group},
       {.method = "DELETE",
        .path = "/groups/{name}",
        .id = "deleteGroup",
        .summary = "Delete a group, with its grants.",
        .needs = "administrator",
        .reply = "Group",
        .answer = [](Call& call) { return json_reply(delete_group(call.context(), call.name())); }},
       {.method = "GET",
        .path = "/audit",
        .id = "listAudit",
        .summary = "The audit log, the newest first. `since` is 7d, a date or a time.",
        .needs = "administrator",
        .query =
            "{actor?: string, action?: string, object?: string, since?: string, before?: ordinal, limit?: ordinal}",
        .reply = "{items: AuditEntry[], next_before: ordinal|null}",
        .answer = answer_audit},
       {.method = "GET",
        .path = "/audit.{format}",
        .id = "exportAudit",
        .summary = "All entries of the audit log that match, as a file.",
        .needs = "administrator",
        .query = "{actor?: string, action?: string, object?: string, since?: string}",
        .reply = "bytes",
        .answer = answer_export_audit}}};
}

}  // namespace sheaf::server
