#include "store/open_connection.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"

namespace sheaf {
namespace {

std::string reveal_secret(Home& home, const Connection& connection, std::string_view setting) {
  const bool is_login = setting == kRefreshToken;
  const Fixes fixes = {is_login ? action_fix("Sign in", "connection login", connection.name)
                                : action_fix("Give the secret", "connection edit", connection.name)};
  const auto token = connection.secrets.find(std::string(setting));
  if (token == connection.secrets.end() && is_login) {
    fail("sign_in_needed", fmt::format("nobody has signed in to the connection {}.", in_quotes(connection.name)),
         "Sign in with the account that it should act as.", {}, fixes);
  }
  if (token == connection.secrets.end()) {
    fail("missing_setting", fmt::format("the connection {} has no {}.", in_quotes(connection.name), setting),
         "Edit the connection, and give it.", {}, fixes);
  }
  if (auto secret = home.secrets().decrypt(token->second)) return std::move(*secret);
  fail("wrong_fernet_key",
       fmt::format("the {} of the connection {} was saved under another key.", setting, in_quotes(connection.name)),
       "Put back the SECURITY__FERNET_KEY, or the secret.key in the home folder, that it was saved under. "
       "Or give the secret again.",
       {}, fixes);
}

}  // namespace

class OpenConnection::CatalogState final : public SharedState {
 public:
  CatalogState(Home& home, Connection& connection)
      : home_(home), database_(home.catalog().database()), connection_(connection) {}

  std::optional<AccessToken> token(const std::string& audience) override {
    const auto rows =
        database_.run("SELECT token, expires_at FROM access_tokens WHERE purpose = $1", {purpose(audience)});
    if (rows.empty()) return std::nullopt;
    const auto value = home_.secrets().decrypt(rows[0].text(0));
    if (!value) return std::nullopt;
    return AccessToken{*value, rows[0].integer(1)};
  }

  void save_token(const std::string& audience, const AccessToken& token) override {
    const std::string encrypted = home_.secrets().encrypt(token.value);
    Transaction transaction(database_);
    database_.run("DELETE FROM access_tokens WHERE purpose = $1 OR expires_at < $2",
                  {purpose(audience), home_.clock().now()});
    database_.run("INSERT INTO access_tokens VALUES ($1, $2, $3, $4)",
                  {purpose(audience), connection_.id, encrypted, token.expires_at});
    transaction.commit();
  }

  Micros paused_until() override {
    return database_.run("SELECT MAX(ends_at) FROM pauses WHERE connection_id = $1", {connection_.id})[0].integer(0);
  }

  void pause_until(Micros time) override {
    database_.run(
        "INSERT INTO pauses VALUES ($1, $2) "
        "ON CONFLICT (connection_id) DO UPDATE SET ends_at = $2 WHERE pauses.ends_at < $2",
        {connection_.id, time});
  }

  Micros book_request(const std::string& account, int most, Micros window, Micros now) override {
    Transaction transaction(database_);
    database_.run("DELETE FROM booked_requests WHERE account = $1 AND starts_at <= $2", {account, now - window});
    const auto blocking = database_.run(
        "SELECT starts_at FROM booked_requests WHERE account = $1 ORDER BY starts_at DESC LIMIT 1 OFFSET $2",
        {account, std::int64_t{most - 1}});
    const Micros start = blocking.empty() ? now : std::max(now, blocking[0].integer(0) + window);
    database_.run("INSERT INTO booked_requests VALUES ($1, $2)", {account, start});
    transaction.commit();
    return start;
  }

  std::string secret(std::string_view setting) const {
    const std::scoped_lock lock(secrets_mutex_);
    return reveal_secret(home_, connection_, setting);
  }

  // Whoever saves first wins. Of two runs that renew a token at once, each gets one that works, and the loser uses its
  // own until it ends. A new sign-in, or an edit that dropped the token, is never overwritten.
  void replace_secret(std::string_view setting, const std::string& value) {
    const std::scoped_lock lock(secrets_mutex_);
    const std::string before = json_line(connection_.secrets);
    connection_.secrets[std::string(setting)] = home_.secrets().encrypt(value);
    database_.run("UPDATE connections SET secrets = $1 WHERE id = $2 AND secrets = $3",
                  {json_line(connection_.secrets), connection_.id, before});
  }

 private:
  // A run that began before an edit may save its token after it. That token must not serve the edited connection.
  std::string purpose(const std::string& audience) const {
    const std::scoped_lock lock(secrets_mutex_);
    return Digest()
        .add(connection_.id)
        .add(json_line(connection_.settings))
        .add(json_line(connection_.secrets))
        .add(audience)
        .hex();
  }

  Home& home_;
  Database& database_;
  Connection& connection_;
  mutable std::mutex secrets_mutex_;
};

OpenConnection::OpenConnection(Home& home, Connection connection, bool person_waiting)
    : connection_(std::move(connection)),
      shared_(std::make_unique<CatalogState>(home, connection_)),
      access_{.name = connection_.name,
              .type = type(),
              .settings = connection_.settings,
              .secret = [this](std::string_view setting) { return shared_->secret(setting); },
              .shared = *shared_,
              .clock = home.clock(),
              .person_waiting = person_waiting,
              .replace_secret = [this](std::string_view setting,
                                       const std::string& value) { shared_->replace_secret(setting, value); }} {}

OpenConnection::~OpenConnection() = default;

}  // namespace sheaf
