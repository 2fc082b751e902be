#include "app/accounts/sessions.h"
#include "app/accounts/users.h"
#include "server/api/identity.h"
#include "server/routes/route_table.h"

namespace sheaf::server {
namespace {

Credentials given_credentials(const Call& call) {
  return {call.body["name"], call.body["password"], call.request.client};
}

Reply signed_in_reply(const Call& call, const UserSession& session) {
  Reply reply = json_reply(describe_self(session_context(call.services.home, session.secret)));
  reply.headers.push_back(session_cookie(call.services, session.secret));
  return reply;
}

Reply answer_setup(Call& call) {
  return signed_in_reply(
      call, complete_setup(call.services.home, call.body["secret"].get<std::string>(), given_credentials(call)));
}

Reply answer_sign_out(Call& call) {
  sign_out(call.context());
  return {.headers = {session_cookie(call.services, "")}};
}

Reply answer_change_password(Call& call) {
  change_password(call.context(), call.body["current"], call.body["password"], call.request.client);
  return {};
}

Reply answer_add_token(Call& call) {
  NewToken token{call.body["name"], call.body.value("user", ""), call.body.value("read_only", false)};
  if (call.body.contains("expires")) {
    token.expires_at = parse_expiry(call.body["expires"].get<std::string>(), call.services.home->clock().now());
  }
  return json_reply(add_token(call.context(), token));
}

}  // namespace

RouteSet session_routes() {
  return {"Sessions and tokens",
          {{"Self", "{name: string, administrator: boolean, read_only: boolean, groups: string[], grants: Grant[]}"},
           {"Token",
            "{id: string, name: string, user: string, user_disabled: boolean, read_only: boolean, created_at: time,"
            " expires_at: time|null}"}},
          {{.method = "GET",
            .path = "/setup",
            .id = "showSetup",
            .summary = "Whether the first administrator has yet to be created.",
            .needs = "nothing",
            .reply = "{needed: boolean}",
            .answer = [](Call& call) { return json_reply({{"needed", needs_setup(*call.services.home)}}); }},
           {.method = "POST",
            .path = "/setup",
            .id = "completeSetup",
            .summary = "Create the first administrator, with the secret after # in the link that the server printed.",
            .needs = "nothing",
            .body = "{secret: string, name: string, password: string}",
            .reply = "Self",
            .status = 201,
            .example = R"({"secret": "SECRET", "name": "ada", "password": "correct horse battery"})",
            .answer = answer_setup},
           {.method = "POST",
            .path = "/session",
            .id = "signIn",
            .summary = "Sign in, and get the session's cookie.",
            .needs = "nothing",
            .body = "{name: string, password: string}",
            .reply = "Self",
            .example = R"({"name": "ada", "password": "correct horse battery"})",
            .answer =
                [](Call& call) { return signed_in_reply(call, sign_in(call.services.home, given_credentials(call))); }},
           {.method = "DELETE",
            .path = "/session",
            .id = "signOut",
            .summary = "End the session.",
            .needs = "user",
            .only_reads = true,
            .status = 204,
            .answer = answer_sign_out},
           {.method = "GET",
            .path = "/me",
            .id = "showSelf",
            .summary = "Who is asking, and their rights.",
            .needs = "user",
            .reply = "Self",
            .answer = [](Call& call) { return json_reply(describe_self(call.context())); }},
           {.method = "PUT",
            .path = "/me/password",
            .id = "changePassword",
            .summary = "Change one's own password, and end one's other sessions.",
            .needs = "user",
            .body = "{current: string, password: string}",
            .status = 204,
            .example = R"({"current": "correct horse battery", "password": "a few other words"})",
            .answer = answer_change_password},
           {.method = "GET",
            .path = "/tokens",
            .id = "listTokens",
            .summary = "One's own tokens; for an administrator, everyone's.",
            .needs = "user",
            .reply = "Page<Token>",
            .answer = [](Call& call) { return call.page(list_tokens(call.context())); }},
           {.method = "POST",
            .path = "/tokens",
            .id = "addToken",
            .summary = "Create a token, which is shown this once. `expires` is 30d, a date or a time.",
            .needs = "user",
            .body = "{name: string, user?: string, read_only?: boolean, expires?: string}",
            .reply = "{...Token, token: string}",
            .status = 201,
            .example = R"({"name": "Power BI", "read_only": true, "expires": "90d"})",
            .answer = answer_add_token},
           {.method = "DELETE",
            .path = "/tokens/{id}",
            .id = "revokeToken",
            .summary = "Revoke a token.",
            .needs = "user",
            .reply = "Token",
            .answer = [](Call& call) { return json_reply(revoke_token(call.context(), call.path["id"])); }}}};
}

}  // namespace sheaf::server
