#include "app/sign_on/provider.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/base64.h"
#include "base/error.h"
#include "base/text.h"
#include "connectors/json_reply.h"
#include "connectors/sharepoint/entra_refusals.h"
#include "connectors/signing.h"
#include "net/url.h"

namespace sheaf {
namespace {

constexpr std::int64_t kMostProviderBytes = 1 << 20;

[[noreturn]] void fail_provider(const std::string& problem) {
  fail_later("sign_on_unavailable", fmt::format("the provider of single sign-on {}.", problem),
             "Try again later. If it goes on, ask an administrator to check SSO__ISSUER and the server's network.");
}

[[noreturn]] void fail_provider(const HttpReply& reply) {
  fail_provider(fmt::format("gave no usable answer ({})",
                            reply.status == 0 ? reply.problem : fmt::format("HTTP {}", reply.status)));
}

bool lists(const Json& metadata, const char* list, const char* item) {
  return std::ranges::contains(array_member(metadata, list), Json(item));
}

}  // namespace

// While the provider does not answer, its last answer serves for up to a day.
Json SignOnProvider::fetch(Fetched& last, const std::string& url, Micros reused_for, const std::stop_token& stop) {
  const auto is_younger = [&](Micros age) { return !last.document.is_null() && clock_.monotonic() - last.at < age; };
  std::unique_lock lock(mutex_);
  if (is_younger(reused_for)) return last.document;
  lock.unlock();
  const HttpReply reply = http_.send({.url = url, .most_bytes = kMostProviderBytes}, stop);
  Json document = parse_leniently(reply.body);
  lock.lock();
  if (reply.ok() && document.is_object()) last = {std::move(document), clock_.monotonic()};
  if (!is_younger(kDay)) fail_provider(reply);
  return last.document;
}

Json SignOnProvider::metadata(const std::stop_token& stop) {
  Json document = fetch(metadata_, settings_.issuer + "/.well-known/openid-configuration", kHour, stop);
  const std::string issuer = text_member(document, "issuer");
  if (issuer != settings_.issuer && issuer != settings_.issuer + "/") {
    fail_provider(fmt::format("calls itself {}, which is not SSO__ISSUER", in_quotes(issuer)));
  }
  return document;
}

// Google's endpoints are on other hosts than its issuer, so only their safety is checked.
std::string SignOnProvider::endpoint(const Json& metadata, const char* name) const {
  std::string address = text_member(metadata, name);
  const auto url = parse_url(address);
  if (!url || (url->is_loopback() ? !parse_url(settings_.issuer).value().is_loopback() : url->scheme != "https")) {
    fail_provider(fmt::format("has no {} under https", name));
  }
  return address;
}

std::string SignOnProvider::page(const SignOnProofs& proofs, const std::stop_token& stop) {
  const Json known = metadata(stop);
  const Fields query{
      {"response_type", "code"},
      {"client_id", settings_.client_id},
      {"redirect_uri", settings_.redirect_uri},
      {"scope", lists(known, "scopes_supported", "groups") ? "openid profile email groups" : "openid profile email"},
      {"state", proofs.state},
      {"nonce", proofs.nonce},
      // Entra ID takes PKCE without saying so.
      {"code_challenge", base64url(sha256(proofs.verifier))},
      {"code_challenge_method", "S256"}};
  const std::string address = endpoint(known, "authorization_endpoint");
  return address + (address.contains('?') ? '&' : '?') + encode_fields(query);
}

Json SignOnProvider::redeem(const Json& metadata, const std::string& code, const std::string& verifier,
                            const std::stop_token& stop) {
  HttpRequest request{.url = endpoint(metadata, "token_endpoint"), .most_bytes = kMostProviderBytes};
  Fields form{{"grant_type", "authorization_code"},
              {"code", code},
              {"redirect_uri", settings_.redirect_uri},
              {"code_verifier", verifier}};
  // Basic is the standard's default. The two vendors document the form.
  constexpr const char* kMethods = "token_endpoint_auth_methods_supported";
  if (settings_.provider == SignOnSettings::Provider::standard &&
      (!metadata.contains(kMethods) || lists(metadata, kMethods, "client_secret_basic"))) {
    const std::string pair = percent_encode(settings_.client_id) + ":" + percent_encode(settings_.client_secret);
    request.headers.push_back("Authorization: Basic " + base64(pair));
  } else {
    form.append_range(Fields{{"client_id", settings_.client_id}, {"client_secret", settings_.client_secret}});
  }
  request.form = encode_fields(form);
  const HttpReply reply = http_.send(request, stop);
  if (reply.verdict != HttpReply::Verdict::answered) fail_provider(reply);
  Json tokens = parse_leniently(reply.body);
  if (reply.ok()) return tokens;
  refuse_sign_on(fmt::format("the provider did not take its code: {}, {}", in_quotes(text_member(tokens, "error")),
                             entra_cause(reply)),
                 "Try again. If it goes on, ask an administrator to check SSO__CLIENT_SECRET, and that the provider "
                 "has the redirect address " +
                     settings_.redirect_uri + ".");
}

// A standard provider may keep names and groups out of the ID token.
void SignOnProvider::add_user_info(Json& claims, const std::string& url, const std::string& token,
                                   const std::stop_token& stop) {
  const HttpReply reply = http_.send({.url = url, .bearer = token, .most_bytes = kMostProviderBytes}, stop);
  Json info = parse_leniently(reply.body);
  if (!reply.ok() || !info.is_object()) fail_provider(reply);
  if (member(info, "sub") != member(claims, "sub")) refuse_sign_on("the provider described another user", "Try again.");
  info.update(claims);
  claims = std::move(info);
}

Identity SignOnProvider::identify(std::string_view query, const SignOnProofs& proofs, const std::stop_token& stop) {
  const Json known = metadata(stop);
  const std::string issuer = known["issuer"];
  // RFC 9207.
  if (field_value(query, "iss").value_or(issuer) != issuer)
    refuse_sign_on("the answer is of another issuer", "Try again.");
  const auto code = field_value(query, "code");
  if (!code) {
    refuse_sign_on("the provider answered " + in_quotes(field_value(query, "error").value_or("")),
                   "Try again, or ask an administrator whether your account may use this application.");
  }
  const Json tokens = redeem(known, *code, proofs.verifier, stop);
  // Keys change at any moment, and sign-ins are few, so each one asks. Only a code that the provider took gets this
  // far.
  const Json keys = fetch(keys_, endpoint(known, "jwks_uri"), 0, stop);
  std::optional<Json> claims = verified_claims(text_member(tokens, "id_token"), array_member(keys, "keys"));
  if (!claims) {
    refuse_sign_on("the token has no RS256 signature by one of the provider's keys",
                   "Try again. If it goes on, ask an administrator to have the provider sign ID tokens with RS256.");
  }
  check_claims(*claims, settings_, issuer, proofs.nonce, clock_.now());
  if (settings_.provider == SignOnSettings::Provider::standard && known.contains("userinfo_endpoint")) {
    add_user_info(*claims, endpoint(known, "userinfo_endpoint"), text_member(tokens, "access_token"), stop);
  }
  return identity_in(*claims, settings_);
}

}  // namespace sheaf
