#include "store/accounts/accounts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "base/utf8.h"
#include "connectors/signing.h"
#include "store/catalog.h"
#include "store/database/rows.h"

namespace sheaf {
namespace {

constexpr std::size_t kMostAccountNameBytes = 200;

constexpr std::array<std::string_view, 4> kCredentialKinds = {"token", "session", "setup", "sign_on"};

std::string_view stored_kind(Credential::Kind kind) { return kCredentialKinds.at(std::to_underlying(kind)); }

// A credential's secret is 256 random bits, so a quick hash guards it as well as a slow one would.
std::string sha256_text(std::string_view text) { return to_hex(sha256(text)); }

// People type their password into the field for the name.
std::string attempt_key(const std::string& name) { return sha256_text(fold_case(trim(name))); }

std::vector<User> select_users(Database& database, std::string_view condition,
                               std::initializer_list<SqlArgument> arguments = {}) {
  std::vector<User> users;
  for (const SqlRow& row : database.run(
           fmt::format("SELECT users.id, users.name, administrator, disabled, created_at, user_groups.name, "
                       "EXISTS (SELECT 1 FROM identities WHERE identities.user_id = users.id) FROM users "
                       "LEFT JOIN memberships ON user_id = users.id LEFT JOIN user_groups ON user_groups.id = group_id "
                       "WHERE {} ORDER BY users.name_key, user_groups.name_key",
                       condition),
           arguments)) {
    if (users.empty() || users.back().id != row.text(0)) {
      users.push_back({row.text(0),
                       row.text(1),
                       row.integer(2) != 0,
                       row.integer(3) != 0,
                       row.integer(4),
                       {},
                       row.integer(6) != 0});
    }
    if (!row.text(5).empty()) users.back().groups.push_back(row.text(5));
  }
  return users;
}

std::vector<Credential> select_credentials(Database& database, std::string_view condition,
                                           std::initializer_list<SqlArgument> arguments) {
  std::vector<Credential> credentials;
  for (const SqlRow& row : database.run(
           fmt::format(
               "SELECT passes.id, kind, user_id, users.name, passes.name, read_only, passes.created_at, "
               "expires_at, COALESCE(users.disabled, 0) FROM passes LEFT JOIN users ON users.id = user_id WHERE {} "
               "ORDER BY passes.created_at",
               condition),
           arguments)) {
    const auto kind = enum_by_name<Credential::Kind>(kCredentialKinds, row.text(1));
    credentials.push_back({row.text(0), kind, row.text(2), row.text(3), row.text(4), row.integer(5) != 0,
                           row.integer(6), parse_integer(row.text(7)), row.integer(8) != 0});
  }
  return credentials;
}

}  // namespace

std::string checked_account_name(std::string_view name) {
  const std::string_view trimmed = trim(name);
  const bool has_barred =
      std::ranges::any_of(trimmed, [](unsigned char c) { return c < ' ' || c == 0x7f || c == '/'; });
  if (trimmed.empty() || trimmed.size() > kMostAccountNameBytes || has_barred || !is_utf8(trimmed) || trimmed == "." ||
      trimmed == "..") {
    fail_usage(
        "bad_name", fmt::format("{} cannot be a name.", in_quotes(name)),
        fmt::format("Give at most {} bytes of UTF-8, with no slash or control character.", kMostAccountNameBytes));
  }
  return std::string(trimmed);
}

std::vector<User> Accounts::users() { return select_users(database_, "1 = 1"); }

std::optional<User> Accounts::find_user(const std::string& name) {
  if (!is_utf8(name) || name.contains('\0')) return std::nullopt;
  return first_if_any(select_users(database_, "users.name_key = $1", {fold_case(trim(name))}));
}

std::optional<User> Accounts::user_by_id(const std::string& id) {
  return first_if_any(select_users(database_, "users.id = $1", {id}));
}

User Accounts::user(const std::string& name) {
  if (auto found = find_user(name)) return std::move(*found);
  std::vector<std::string> names;
  for (const User& one : users()) names.push_back(one.name);
  fail("unknown_user", fmt::format("there is no user {}.", in_quotes(name)),
       suggestion(name, names) + "Check the name.", {}, {action_fix("List the users", "user list")});
}

void Accounts::save_user(User& user) {
  Transaction transaction(database_);
  user.name = checked_account_name(user.name);
  if (const auto holder = find_user(user.name); holder && holder->id != user.id) {
    fail("name_taken", fmt::format("there is already a user {}.", in_quotes(holder->name)), "Choose another name.");
  }
  if (fold_case(user.name) == kCommandLineName) {
    fail("name_taken", fmt::format("{} is the built-in administrator.", in_quotes(user.name)), "Choose another name.");
  }
  if (user.id.empty()) user.id = new_id();
  if (user.administrator) remove_credentials(Credential::Kind::setup, "");
  database_.run(
      "INSERT INTO users (id, name, name_key, administrator, disabled, created_at) VALUES ($1, $2, $3, $4, $5, $6) "
      "ON CONFLICT (id) DO UPDATE SET name = $2, name_key = $3, administrator = $4, disabled = $5",
      {user.id, user.name, fold_case(user.name), std::int64_t{user.administrator}, std::int64_t{user.disabled},
       user.created_at});
  transaction.commit();
}

void Accounts::remove_user(const User& user) {
  Transaction transaction(database_);
  database_.run("DELETE FROM grants WHERE holder_id = $1", {user.id});
  database_.run("DELETE FROM users WHERE id = $1", {user.id});
  transaction.commit();
}

std::optional<User> Accounts::user_by_identity(const std::string& issuer, const std::string& subject) {
  return first_if_any(select_users(
      database_, "users.id IN (SELECT user_id FROM identities WHERE issuer = $1 AND subject = $2)", {issuer, subject}));
}

void Accounts::add_identity(const std::string& issuer, const std::string& subject, const User& user) {
  database_.run("INSERT INTO identities VALUES ($1, $2, $3)", {issuer, subject, user.id});
}

std::string Accounts::password_hash(const User& user) {
  const auto rows = database_.run("SELECT password_hash FROM users WHERE id = $1", {user.id});
  return rows.empty() ? "" : rows.front().text(0);
}

void Accounts::save_password_hash(const User& user, const std::string& hash) {
  database_.run("UPDATE users SET password_hash = $2 WHERE id = $1", {user.id, hash});
}

std::string Accounts::add_credential(Credential& credential) {
  // The prefix lets a scanner for leaked secrets know a token.
  std::string secret = (credential.kind == Credential::Kind::token ? "sheaf_" : "") + random_hex(32);
  credential.id = new_id();
  database_.run("INSERT INTO passes VALUES ($1, $2, $3, NULLIF($4, ''), $5, $6, $7, $8)",
                {credential.id, stored_kind(credential.kind), sha256_text(secret), credential.user_id, credential.name,
                 std::int64_t{credential.read_only}, credential.created_at, nullable(credential.expires_at)});
  return secret;
}

std::optional<Credential> Accounts::find_credential(Credential::Kind kind, std::string_view secret, Micros now) {
  return first_if_any(select_credentials(database_,
                                         "secret_hash = $1 AND kind = $2 AND (expires_at IS NULL OR expires_at > $3)",
                                         {sha256_text(secret), stored_kind(kind), now}));
}

std::optional<Credential> Accounts::credential_by_id(const std::string& id) {
  return first_if_any(select_credentials(database_, "passes.id = $1", {id}));
}

std::vector<Credential> Accounts::credentials(Credential::Kind kind) {
  return select_credentials(database_, "kind = $1", {stored_kind(kind)});
}

void Accounts::remove_credential(const std::string& id) { database_.run("DELETE FROM passes WHERE id = $1", {id}); }

void Accounts::remove_credentials(Credential::Kind kind, const std::string& user_id, const std::string& spared_id) {
  database_.run("DELETE FROM passes WHERE kind = $1 AND COALESCE(user_id, '') = $2 AND id <> $3",
                {stored_kind(kind), user_id, spared_id});
}

void Accounts::remove_expired_credentials(Credential::Kind kind, Micros now) {
  database_.run("DELETE FROM passes WHERE kind = $1 AND expires_at <= $2", {stored_kind(kind), now});
}

void Accounts::remove_password_sessions() { database_.run("DELETE FROM passes WHERE kind = 'session' AND name = ''"); }

Accounts::Attempts Accounts::attempts(const std::string& name, const std::string& address, Micros since) {
  database_.run("DELETE FROM sign_in_attempts WHERE made_at < $1", {since});
  const SqlRow counts = database_.run(
      "SELECT COUNT(*) FILTER (WHERE name_hash = $1), COUNT(*) FILTER (WHERE address = $2), "
      "COUNT(*) FILTER (WHERE name_hash = $1 AND address = $2) FROM sign_in_attempts",
      {attempt_key(name), address})[0];
  return {counts.integer(0), counts.integer(1), counts.integer(2)};
}

void Accounts::add_attempt(const std::string& name, const std::string& address, Micros now) {
  database_.run("INSERT INTO sign_in_attempts VALUES ($1, $2, $3)", {attempt_key(name), address, now});
}

void Accounts::forget_attempts(const std::string& name, const std::optional<std::string>& address) {
  database_.run("DELETE FROM sign_in_attempts WHERE name_hash = $1 AND address = COALESCE($2, address)",
                {attempt_key(name), nullable(address)});
}

}  // namespace sheaf
