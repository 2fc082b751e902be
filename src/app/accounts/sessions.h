// How a request shows whose it is: the first administrator's link, passwords, sessions and API tokens.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/context.h"
#include "store/accounts/accounts.h"

namespace sheaf {

inline constexpr Micros kSessionLifetime = 14 * kDay;

struct Credentials {
  std::string name;
  std::string password;
  std::string address;  // The client's, for the limit on attempts and for the audit log.
};

struct UserSession {
  std::string secret;  // For the cookie.
  Micros expires_at = 0;
  User user;
};

struct SessionTerms {
  std::string way;  // How the user showed who they are, if not by password.
  Micros lifetime = kSessionLifetime;
};

// For a user who has just shown who they are.
UserSession open_session(const std::shared_ptr<Home>& home, const User& user, const std::string& address,
                         const SessionTerms& terms = {});

// True until there is an administrator.
bool needs_setup(Home& home);
// The secret of a new one-time link, or nothing if there is an administrator. It is good for a day.
std::optional<std::string> begin_setup(Home& home);
// Creates the first administrator and signs them in. A wrong, old or used secret is a `bad_setup_link` Error.
UserSession complete_setup(const std::shared_ptr<Home>& home, std::string_view secret, const Credentials& given);

// Fails with `bad_credentials`, whatever was wrong, or with `too_many_attempts`. It takes about 0.1 s and 64 MiB.
UserSession sign_in(const std::shared_ptr<Home>& home, const Credentials& given);
// Ends the session that the context was made from.
void sign_out(const Context& context);
// One's own. It ends one's other sessions, and a wrong `current` counts as a failed sign-in.
void change_password(const Context& context, const std::string& current, const std::string& password,
                     const std::string& address);

// A `not_signed_in` Error unless the secret is good and its user enabled. They write nothing.
Context session_context(std::shared_ptr<Home> home, std::string_view secret);
Context token_context(std::shared_ptr<Home> home, std::string_view secret);

struct NewToken {
  std::string name;  // What it is for.
  std::string user;  // Empty for oneself. Only administrators make tokens for others.
  bool read_only = false;
  std::optional<Micros> expires_at;
};

struct IssuedToken {
  Credential token;
  std::string secret;  // Shown this once.
};

// One that is made with a token expires no later than that one. For a user of single sign-on it lasts at most 90 days.
IssuedToken add_token(const Context& context, const NewToken& given);
// One's own; for an administrator, everyone's.
std::vector<Credential> list_tokens(const Context& context);
// By its ID, or by its name where that is unique.
Credential revoke_token(const Context& context, const std::string& id);

// "30d", "12h", a date (its start, in UTC) or an ISO 8601 time. Anything else is a usage error.
Micros parse_expiry(std::string_view text, Micros now);
// The same, with a length counted back from now.
Micros parse_since(std::string_view text, Micros now);

void to_json(Json& json, const Credential& token);
// The same, with the secret as `token`.
void to_json(Json& json, const IssuedToken& issued);

}  // namespace sheaf
