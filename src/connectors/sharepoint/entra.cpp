#include "connectors/sharepoint/entra.h"

#include <fmt/format.h>

#include "base/json.h"
#include "connectors/json_reply.h"
#include "connectors/sharepoint/certificate.h"
#include "connectors/sharepoint/entra_refusals.h"

namespace sheaf {
namespace {

Fields grant_fields(const ConnectionAccess& access) {
  if (signs_in_as_user(access.settings)) {
    return {{"grant_type", "refresh_token"},
            {"refresh_token", access.secret(kRefreshToken)},
            {"scope", user_scopes(access.settings)}};
  }
  Fields form{{"grant_type", "client_credentials"}, {"scope", graph_base() + "/.default"}};
  if (text_member(access.settings, "auth") == "certificate") {
    form.emplace_back("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer");
    form.emplace_back("client_assertion",
                      client_assertion(access.secret("certificate"), text_member(access.settings, "client_id"),
                                       entra_url(access.settings, "token"), access.clock.now()));
  } else {
    form.emplace_back("client_secret", access.secret("client_secret"));
  }
  return form;
}

}  // namespace

std::string graph_base() { return service_address("SHAREPOINT__GRAPH_BASE", "https://graph.microsoft.com"); }

std::string entra_url(const Json& settings, std::string_view endpoint) {
  return fmt::format("{}/{}/oauth2/v2.0/{}",
                     service_address("SHAREPOINT__LOGIN_BASE", "https://login.microsoftonline.com"),
                     percent_encode(text_member(settings, "tenant_id")), endpoint);
}

bool signs_in_as_user(const Json& settings) { return text_member(settings, "auth") == "user"; }

std::string user_scopes(const Json& settings) {
  return fmt::format("{0}/Sites.Read.All {0}/Files.{1}.All offline_access", graph_base(),
                     settings.value("allow_write", false) ? "ReadWrite" : "Read");
}

AccessToken sign_in_to_graph(Session& session, const ConnectionAccess& access, const std::stop_token& stop) {
  Fields form = grant_fields(access);
  form.emplace_back("client_id", text_member(access.settings, "client_id"));
  const Micros asked_at = access.clock.now();
  const HttpReply reply = session.post(kEntra, entra_url(access.settings, "token"), form, stop);
  if (reply.status != 200) fail_entra(reply, access);
  const std::string rotated = text_member(reply_object(kEntra, reply), "refresh_token");
  if (signs_in_as_user(access.settings) && !rotated.empty()) access.replace_secret(kRefreshToken, rotated);
  return reply_token(kEntra, reply, asked_at);
}

}  // namespace sheaf
