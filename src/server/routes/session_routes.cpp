#include "app/accounts/sessions.h"
#include "app/accounts/users.h"
#include "app/sign_on/sign_on.h"
#include "base/error.h"
#include "server/api/identity.h"
#include "server/routes/route_table.h"

namespace sheaf::server {
namespace {

Credentials given_credentials(const Call& call) {
  if (!call.services.takes_passwords()) fail("passwords_off", "this server takes no passwords.", "Use single sign-on.");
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

Reply answer_ways_in(Call& call) {
  const Services& services = call.services;
  return json_reply({{"needed", services.takes_passwords() && needs_setup(*services.home)},
                     {"passwords", services.takes_passwords()},
                     {"sso", services.sign_on ? Json(services.sign_on->settings().label) : Json()}});
}

SignOnProvider& provider_of(const Call& call) {
  if (call.services.sign_on) return *call.services.sign_on;
  fail("no_sign_on", "single sign-on is not set up on this server.", "Sign in with a password.");
}

Reply begun_reply(const Call& call, const BegunSignOn& begun) {
  Reply reply = json_reply({{"address", begun.address}});
  reply.headers.push_back(sign_on_cookie(call.services, begun.secret));
  return reply;
}

Reply answer_begin_sign_on(Call& call) {
  return begun_reply(call, begin_sign_on(*call.services.home, provider_of(call), call.body.value("return_to", "/"),
                                         call.effort().stop));
}

Reply answer_complete_sign_on(Call& call) {
  const SignOnAnswer answer{call.body["query"], sign_on_secret(call.services, call.request), call.request.client};
  const SignedOn done = complete_sign_on(call.services.home, provider_of(call), answer, call.effort().stop);
  Reply reply = json_reply({{"return_to", done.return_to}});
  reply.headers.push_back(session_cookie(call.services, done.session.secret));
  return reply;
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
  return {
      "Sessions and tokens",
      {{"Self",
        "{name: string, administrator: boolean, read_only: boolean, groups: string[], sso: boolean, grants: Grant[]}"},
       {"Token",
        "{id: string, name: string, user: string, user_disabled: boolean, read_only: boolean, created_at: time,"
        " expires_at: time|null}"}},
      {{.method = "GET",
        .path = "/setup",
        .id = "showSetup",
        .summary = "Whether the first administrator has yet to be created, and the ways to sign in.",
        .needs = "nothing",
        .reply = "{needed: boolean, passwords: boolean, sso: string|null}",
        .answer = answer_ways_in},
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
       {.method = "POST",
        .path = "/sso",
        .id = "beginSignOn",
        .summary = "Begin a single sign-on: the provider's page, and a cookie for the way back.",
        .needs = "nothing",
        .body = "{return_to?: string}",
        .reply = "{address: string}",
        .example = R"({"return_to": "/sql"})",
        .answer = answer_begin_sign_on},
       {.method = "POST",
        .path = "/sso/session",
        .id = "completeSignOn",
        .summary = "Complete it with the query that reached /signed-on, and get the session's cookie.",
        .needs = "nothing",
        .body = "{query: string}",
        .reply = "{return_to: string}",
        .example = R"({"query": "code=CODE&state=STATE"})",
        .answer = answer_complete_sign_on},
       {.method = "POST",
        .path = "/me/sso",
        .id = "beginLinking",
        .summary = "Begin a single sign-on that will lead to one's own account from then on.",
        .needs = "user",
        .only_reads = true,
        .reply = "{address: string}",
        .answer =
            [](Call& call) {
              return begun_reply(call, begin_linking(call.context(), provider_of(call), call.effort().stop));
            }},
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
