// A service account's JSON key, and signing in with it.
#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "net/session.h"

namespace sheaf {

// The key's own token_uri is never read: a key must not choose where its assertion goes.
struct ServiceAccountKey {
  std::string email;
  std::string project;
  std::string key_id;
  std::string private_key;  // PEM
};

// Anything else is a usage error that says what it seems to be, and repeats none of it.
ServiceAccountKey parse_service_account_key(std::string_view text);

// From GOOGLE__TOKEN_URL.
std::string google_token_url();

// Trades a signed assertion for a token with these scopes. A refusal names its likely causes.
AccessToken sign_in_with_key(Session& session, const ServiceAccountKey& key, const std::string& scopes, Clock& clock,
                             const std::stop_token& stop);

}  // namespace sheaf
