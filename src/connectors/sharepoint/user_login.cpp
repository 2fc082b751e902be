#include "connectors/sharepoint/user_login.h"

#include <algorithm>

#include "base/base64.h"
#include "base/json.h"
#include "base/text.h"
#include "connectors/json_reply.h"
#include "connectors/sharepoint/entra.h"
#include "connectors/sharepoint/entra_refusals.h"
#include "connectors/signing.h"

namespace sheaf {
namespace {

HttpReply post_to_entra(const ConnectionAccess& access, std::string_view endpoint, Fields form,
                        const std::stop_token& stop) {
  form.emplace_back("client_id", text_member(access.settings, "client_id"));
  Session without_token(access.shared, access.clock, access.person_waiting, {}, {});
  return without_token.post(kEntra, entra_url(access.settings, endpoint), form, stop);
}

std::string refresh_token_in(const HttpReply& reply, const ConnectionAccess& access) {
  if (reply.status != 200) fail_entra(reply, access);
  std::string token = text_member(reply_object(kEntra, reply), "refresh_token");
  if (token.empty()) fail_bad_reply(kEntra, "no refresh token, without which the sign-in would last only an hour");
  return token;
}

// A redirect has no list of codes, only a description that holds one.
std::int64_t aadsts_in(std::string_view description) {
  constexpr std::string_view kMark = "AADSTS";
  const std::size_t mark = description.find(kMark);
  if (mark == std::string_view::npos) return 0;
  const std::string_view rest = description.substr(mark + kMark.size());
  return parse_integer(rest.substr(0, rest.find_first_not_of("0123456789"))).value_or(0);
}

Micros seconds_member(const Json& object, const char* name, std::int64_t fallback) {
  return std::clamp<std::int64_t>(integer_member(object, name).value_or(fallback), 1, 3600) * kSecond;
}

}  // namespace

std::string authorize_url(const Json& settings, const CodeRequest& request, const std::string& state) {
  const Fields query{{"client_id", text_member(settings, "client_id")},
                     {"response_type", "code"},
                     {"response_mode", "query"},
                     {"redirect_uri", request.redirect_uri},
                     {"scope", user_scopes(settings)},
                     {"prompt", "select_account"},
                     {"code_challenge", base64url(sha256(request.verifier))},
                     {"code_challenge_method", "S256"},
                     {"state", state}};
  return entra_url(settings, "authorize") + "?" + encode_fields(query);
}

std::string redeem_code(const ConnectionAccess& access, const CodeRequest& request, std::string_view query,
                        const std::stop_token& stop) {
  const auto code = field_value(query, "code");
  if (!code) {
    const std::int64_t aadsts = aadsts_in(field_value(query, "error_description").value_or(""));
    const std::string error = field_value(query, "error").value_or("");
    fail_entra(aadsts == 0 && error == "access_denied" ? kUserDeclined : aadsts, in_quotes(error), access);
  }
  const Fields form{{"grant_type", "authorization_code"},
                    {"code", *code},
                    {"redirect_uri", request.redirect_uri},
                    {"code_verifier", request.verifier}};
  return refresh_token_in(post_to_entra(access, "token", form, stop), access);
}

DeviceCode request_device_code(const ConnectionAccess& access, const std::stop_token& stop) {
  const HttpReply reply = post_to_entra(access, "devicecode", {{"scope", user_scopes(access.settings)}}, stop);
  if (reply.status != 200) fail_entra(reply, access);
  const Json body = reply_object(kEntra, reply);
  DeviceCode code{.page = text_member(body, "verification_uri"),
                  .user_code = text_member(body, "user_code"),
                  .device_code = text_member(body, "device_code"),
                  .interval = seconds_member(body, "interval", 5),
                  .expires_at = access.clock.now() + seconds_member(body, "expires_in", 900)};
  if (!parse_url(code.page) || code.user_code.empty() || code.device_code.empty()) {
    fail_bad_reply(kEntra, "a reply without a device code");
  }
  return code;
}

std::string await_device_code(const ConnectionAccess& access, const DeviceCode& code, const std::stop_token& stop) {
  const Fields form{{"grant_type", "urn:ietf:params:oauth:grant-type:device_code"}, {"device_code", code.device_code}};
  for (Micros interval = code.interval; access.clock.now() < code.expires_at;) {
    access.clock.sleep(interval, stop);
    const HttpReply reply = post_to_entra(access, "token", form, stop);
    const std::string error = text_member(parse_leniently(reply.body), "error");
    if (error == "expired_token") break;
    if (error == "authorization_declined") fail_entra(kUserDeclined, error, access);
    if (error == "slow_down") {
      interval += 5 * kSecond;  // RFC 8628, section 3.5.
    } else if (error != "authorization_pending") {
      return refresh_token_in(reply, access);
    }
  }
  fail_entra(kDeviceCodeExpired, {}, access);
}

}  // namespace sheaf
