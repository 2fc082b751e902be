#include "connectors/google/service_account.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "connectors/json_reply.h"
#include "connectors/signing.h"
#include "connectors/table_source.h"

namespace sheaf {
namespace {

constexpr std::string_view kGoogleSignIn = "Google's sign-in service";
constexpr const char* kGoogleTokenUrl = "https://oauth2.googleapis.com/token";
constexpr const char* kNewKeyAdvice =
    "In the Google Cloud console, open IAM & Admin, Service accounts, the account, Keys, Add key, JSON, and give the "
    "downloaded file as the connection's key.";

[[noreturn]] void refuse_key(std::string_view problem) {
  fail_usage("bad_key", fmt::format("this is not a service account's JSON key: {}.", problem), kNewKeyAdvice);
}

std::string signed_assertion(const ServiceAccountKey& key, const std::string& scopes, Micros now) {
  Json header{{"alg", "RS256"}, {"typ", "JWT"}};
  if (!key.key_id.empty()) header["kid"] = key.key_id;
  const Json claims{{"iss", key.email},
                    {"scope", scopes},
                    {"aud", kGoogleTokenUrl},
                    {"iat", now / kSecond},
                    {"exp", (now + kHour) / kSecond}};
  auto assertion = signed_jwt(header, claims, key.private_key);
  if (!assertion) refuse_key("its private_key cannot sign");
  return std::move(*assertion);
}

// Google has no codes for these causes, only its descriptions, and they overlap.
[[noreturn]] void fail_google_sign_in(const HttpReply& reply, const ServiceAccountKey& key, Micros now) {
  const Json body = parse_leniently(reply.body);
  const std::string error = text_member(body, "error");
  const std::string description = text_member(body, "error_description");
  if (description.contains("Invalid JWT Signature")) {
    fail("key_revoked",
         fmt::format("Google does not accept this key of {}: it was deleted or disabled, or has expired.", key.email),
         kNewKeyAdvice);
  }
  if (description.contains("short-lived token")) {
    fail("wrong_clock",
         fmt::format("Google refused the sign-in because this machine's clock is wrong: it reads {}.",
                     to_the_second(now)),
         "Set the clock right, and turn on time synchronisation.");
  }
  if (error == "disabled_client" || error == "deleted_client" || description.contains("account not found") ||
      description.contains("disabled")) {
    fail("account_gone",
         fmt::format("the service account {} is deleted or disabled, or its key is disabled.", key.email),
         "In the Google Cloud console, open IAM & Admin, Service accounts. Enable the account and its key, or create "
         "another and share the spreadsheets with it.");
  }
  fail("sign_in_refused",
       fmt::format("Google refused the sign-in of {} (HTTP {}, {}).", key.email, reply.status, in_quotes(error)),
       "Check that the account and its key are enabled, and this machine's clock.");
}

}  // namespace

ServiceAccountKey parse_service_account_key(std::string_view text) {
  const Json json = parse_leniently(text);
  if (!json.is_object()) refuse_key(trim(text).starts_with("AIza") ? "it is an API key" : "it is not whole JSON");
  if (json.contains("installed") || json.contains("web")) refuse_key("it is an OAuth client's secret");
  if (text_member(json, "type") != "service_account") refuse_key("its type is not service_account");
  ServiceAccountKey key{text_member(json, "client_email"), text_member(json, "project_id"),
                        text_member(json, "private_key_id"), text_member(json, "private_key")};
  if (!key.email.contains('@')) refuse_key("it has no client_email");
  if (!has_rsa_key(key.private_key)) refuse_key("its private_key is missing or damaged");
  return key;
}

std::string google_token_url() { return service_address("GOOGLE__TOKEN_URL", kGoogleTokenUrl); }

AccessToken sign_in_with_key(Session& session, const ServiceAccountKey& key, const std::string& scopes, Clock& clock,
                             const std::stop_token& stop) {
  const Micros now = clock.now();
  const Fields form{{"grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"},
                    {"assertion", signed_assertion(key, scopes, now)}};
  const HttpReply reply = session.post(kGoogleSignIn, google_token_url(), form, stop);
  if (reply.status != 200) fail_google_sign_in(reply, key, now);
  return reply_token(kGoogleSignIn, reply, now);
}

}  // namespace sheaf
