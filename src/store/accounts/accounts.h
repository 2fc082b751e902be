// Users, and the secrets that stand for them. Who may do what with these is decided in app/.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/calendar.h"
#include "store/database/database.h"

namespace sheaf {

// What runs and the audit log call the built-in administrator. No user may have this name.
inline constexpr const char* kCommandLineName = "command line";

struct User {
  std::string id;  // Never changes, and is never used again.
  std::string name;
  bool administrator = false;
  bool disabled = false;
  Micros created_at = 0;
  std::vector<std::string> groups;  // Their names. Read from the catalog; saving does not write them.
  bool sso = false;                 // Whether single sign-on leads to this account. Read from the catalog too.
};

// An API token, a session, the link that creates the first administrator, or a single sign-on that has yet to come back
// from the provider. The catalog has only a hash of its secret.
struct Credential {
  enum class Kind { token, session, setup, sign_on };

  std::string id;
  Kind kind = Kind::token;
  std::string user_id;  // Empty for a setup link.
  std::string user;     // The name. Read from the catalog.
  std::string name;     // A token's own; how a session began, if not by password; the page that a sign-on returns to.
  bool read_only = false;
  Micros created_at = 0;
  std::optional<Micros> expires_at;
  bool user_disabled = false;  // Read from the catalog.
};

// A user's, a group's or a token's, without the spaces around it. One that cannot be such a name is a usage error.
std::string checked_account_name(std::string_view name);

// Names are compared without regard to case.
class Accounts {
 public:
  explicit Accounts(Database& database) : database_(database) {}

  std::vector<User> users();
  std::optional<User> find_user(const std::string& name);
  std::optional<User> user_by_id(const std::string& id);
  // Otherwise an Error suggests a name.
  User user(const std::string& name);
  // Without an ID it is added and given one. A name that is taken is an Error. Saving an administrator ends the setup
  // links.
  void save_user(User& user);
  // With their credentials, grants and places in groups.
  void remove_user(const User& user);

  // The user whom a provider of single sign-on knows as `subject`.
  std::optional<User> user_by_identity(const std::string& issuer, const std::string& subject);
  void add_identity(const std::string& issuer, const std::string& subject, const User& user);

  // Empty for a user with no password.
  std::string password_hash(const User& user);
  void save_password_hash(const User& user, const std::string& hash);

  // Gives it an ID, and returns its secret, which cannot be had again.
  std::string add_credential(Credential& credential);
  // Nothing if it is unknown, of another kind, or expired.
  std::optional<Credential> find_credential(Credential::Kind kind, std::string_view secret, Micros now);
  std::optional<Credential> credential_by_id(const std::string& id);
  // The oldest first.
  std::vector<Credential> credentials(Credential::Kind kind);
  void remove_credential(const std::string& id);
  // All of one user's but `spared_id`.
  void remove_credentials(Credential::Kind kind, const std::string& user_id, const std::string& spared_id = "");
  void remove_expired_credentials(Credential::Kind kind, Micros now);
  void remove_password_sessions();

  // Attempts to sign in that have not succeeded. It forgets those made before `since`.
  struct Attempts {
    std::int64_t for_name = 0;
    std::int64_t from_address = 0;
    std::int64_t for_name_from_address = 0;
  };
  Attempts attempts(const std::string& name, const std::string& address, Micros since);
  void add_attempt(const std::string& name, const std::string& address, Micros now);
  // Those from one address, or without one from all.
  void forget_attempts(const std::string& name, const std::optional<std::string>& address = {});

 private:
  Database& database_;
};

}  // namespace sheaf
