#include "app/sign_on/id_token.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "connectors/json_reply.h"

namespace sheaf {
namespace {

constexpr const char* kCheckSettings =
    "Ask an administrator to compare SSO__ISSUER and SSO__CLIENT_ID with the provider's.";

std::vector<std::string> texts_of(const Json& claim) {
  std::vector<std::string> texts;
  for (const Json& item : claim.is_array() ? claim : Json::array({claim})) {
    if (item.is_string()) texts.push_back(item);
  }
  return texts;
}

void check_parties(const Json& claims, const SignOnSettings& settings, const std::string& issuer) {
  const std::string stated = text_member(claims, "iss");
  const bool is_googles_other =
      settings.provider == SignOnSettings::Provider::google && issuer.ends_with("://" + stated);
  if (stated != issuer && !is_googles_other) refuse_sign_on("the token is of another issuer", kCheckSettings);
  if (texts_of(member(claims, "aud")) != std::vector{settings.client_id} ||
      (claims.contains("azp") && text_member(claims, "azp") != settings.client_id)) {
    refuse_sign_on("the token is meant for another application", kCheckSettings);
  }
}

void check_times(const Json& claims, Micros now) {
  constexpr double kSkew = 120;
  constexpr double kOldest = 3600;
  const double seconds = static_cast<double>(now) / kSecond;
  const auto time = [&](const char* name) { return member(claims, name).is_number() ? claims[name].get<double>() : 0; };
  if (time("exp") + kSkew < seconds || time("iat") + kOldest < seconds ||
      std::max(time("iat"), time("nbf")) - kSkew > seconds) {
    refuse_sign_on("the token has expired, or is not valid yet",
                   "Try again. If it goes on, ask an administrator to check the server's clock.");
  }
}

// Google's `hd` claim names the organisation. The domain of the email proves nothing: anyone can register one there.
void check_organisation(const Json& claims, const SignOnSettings& settings) {
  using enum SignOnSettings::Provider;
  if (settings.provider == entra && text_member(claims, "tid") != settings.tenant) {
    refuse_sign_on("the account belongs to another tenant", "Sign in with your organisation's account.");
  }
  if (settings.provider == google && !std::ranges::contains(settings.domains, ascii_lower(text_member(claims, "hd")))) {
    refuse_sign_on("the account is not of this organisation's Google Workspace domain",
                   "Sign in with your organisation's account.");
  }
}

}  // namespace

void refuse_sign_on(const std::string& problem, std::string remedy) {
  fail("sign_on_refused", fmt::format("the sign-in was refused: {}.", problem), std::move(remedy));
}

void check_claims(const Json& claims, const SignOnSettings& settings, const std::string& issuer,
                  const std::string& nonce, Micros now) {
  check_parties(claims, settings, issuer);
  check_times(claims, now);
  if (text_member(claims, "nonce") != nonce) refuse_sign_on("the token has the nonce of another sign-in", "Try again.");
  check_organisation(claims, settings);
}

Identity identity_in(const Json& claims, const SignOnSettings& settings) {
  // Entra ID's `sub` differs for each app registration, so a new one would orphan every account.
  const char* key = settings.provider == SignOnSettings::Provider::entra ? "oid" : "sub";
  Identity identity{.subject = text_member(claims, key), .groups = texts_of(member(claims, "roles"))};
  if (identity.subject.empty() || identity.subject.contains('\0')) {
    refuse_sign_on(fmt::format("the token lacks the claim {}", key), kCheckSettings);
  }
  for (const char* claim : {"preferred_username", "email", "name"}) {
    if (identity.name.empty()) identity.name = trim(text_member(claims, claim));
  }
  identity.groups.append_range(texts_of(member(claims, "groups")));
  identity.groups_left_out = member(claims, "_claim_names").contains("groups") || claims.contains("hasgroups");
  return identity;
}

}  // namespace sheaf
