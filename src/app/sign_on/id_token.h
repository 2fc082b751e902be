#pragma once

// What the claims of an ID token prove (OpenID Connect Core 1.0, 3.1.3.7), and whom they describe.

#include <string>
#include <vector>

#include "app/sign_on/sign_on_settings.h"
#include "base/json.h"

namespace sheaf {

struct Identity {
  std::string subject;              // The key. It never changes, and never passes to someone else.
  std::string name;                 // Only to name a new account.
  std::vector<std::string> groups;  // Roles too.
  bool groups_left_out = false;     // Entra ID sends none for someone who has over 200.
};

// `problem` completes "the sign-in was refused:".
[[noreturn]] void refuse_sign_on(const std::string& problem, std::string remedy);

// An Error unless the claims are meant for this client and this attempt, are fresh, and are of the organisation.
void check_claims(const Json& claims, const SignOnSettings& settings, const std::string& issuer,
                  const std::string& nonce, Micros now);

Identity identity_in(const Json& claims, const SignOnSettings& settings);

}  // namespace sheaf
