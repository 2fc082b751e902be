#include "app/accounts/sessions.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/accounts/passwords.h"
#include "app/audit.h"
#include "app/permissions.h"
#include "base/error.h"

namespace sheaf {
namespace {

// Failures within the window. The tightest limit is on the pair, so that one stranger cannot lock a user out.
constexpr Micros kAttemptWindow = 15 * kMinute;
constexpr Accounts::Attempts kMostAttempts{.for_name = 50, .from_address = 50, .for_name_from_address = 5};

// The attempt is recorded before the password is tried, so that guesses sent at once are counted too.
void count_attempt(Home& home, const std::string& name, const std::string& address) {
  auto transaction = home.catalog().begin();
  Accounts accounts(home.catalog().database());
  const Micros now = home.clock().now();
  const Accounts::Attempts made = accounts.attempts(name, address, now - kAttemptWindow);
  if (made.for_name >= kMostAttempts.for_name || made.from_address >= kMostAttempts.from_address ||
      made.for_name_from_address >= kMostAttempts.for_name_from_address) {
    fail_later("too_many_attempts", "there have been too many failed attempts to sign in.",
               fmt::format("Wait {} minutes, or ask an administrator for a new password.", kAttemptWindow / kMinute));
  }
  accounts.add_attempt(name, address, now);
  transaction.commit();
}

// A name that is no user's is left out: it may be a password typed into the wrong field.
void audit_failed_sign_in(Home& home, const std::optional<User>& user, const std::string& address) {
  const std::string name = user ? user->name : "";
  add_audit_entry(home.catalog().database(), {0, home.clock().now(), name, "session.refuse", name, "from " + address});
}

void require_setup_link(Home& home, std::string_view secret) {
  if (Accounts(home.catalog().database()).find_credential(Credential::Kind::setup, secret, home.clock().now()) &&
      needs_setup(home)) {
    return;
  }
  fail("bad_setup_link", "this link is wrong, has been used, or is over a day old.",
       "Sign in. If there is no administrator yet, start the server again for a new link.");
}

Context credential_context(std::shared_ptr<Home> home, Credential::Kind kind, std::string_view secret) {
  Accounts accounts(home->catalog().database());
  const auto credential = accounts.find_credential(kind, secret, home->clock().now());
  const auto user = credential ? accounts.user_by_id(credential->user_id) : std::nullopt;
  if (!user || user->disabled) {
    if (kind == Credential::Kind::session)
      fail("not_signed_in", "you are not signed in.", "Sign in, or send an API token.");
    fail("not_signed_in", "this token is wrong, has expired, or has been revoked.", "Make a new one.");
  }
  return {std::move(home),
          {.id = user->id,
           .name = user->name,
           .administrator = user->administrator,
           .read_only = credential->read_only,
           .credential_id = credential->id}};
}

}  // namespace

UserSession open_session(const std::shared_ptr<Home>& home, const User& user, const std::string& address,
                         const SessionTerms& terms) {
  Accounts accounts(home->catalog().database());
  const Micros now = home->clock().now();
  accounts.remove_expired_credentials(Credential::Kind::session, now);
  Credential credential{.kind = Credential::Kind::session,
                        .user_id = user.id,
                        .name = terms.way,
                        .created_at = now,
                        .expires_at = now + terms.lifetime};
  UserSession session{accounts.add_credential(credential), now + terms.lifetime, user};
  audit(user_context(home, user.id), "session.create", user.name,
        "from " + address + (terms.way.empty() ? "" : ", by " + terms.way));
  return session;
}

bool needs_setup(Home& home) {
  return std::ranges::none_of(Accounts(home.catalog().database()).users(), &User::administrator);
}

std::optional<std::string> begin_setup(Home& home) {
  if (!needs_setup(home)) return std::nullopt;
  Accounts accounts(home.catalog().database());
  const Micros now = home.clock().now();
  // Links that are still good stay so: each of several servers prints its own.
  accounts.remove_expired_credentials(Credential::Kind::setup, now);
  Credential credential{.kind = Credential::Kind::setup, .created_at = now, .expires_at = now + kDay};
  return accounts.add_credential(credential);
}

UserSession complete_setup(const std::shared_ptr<Home>& home, std::string_view secret, const Credentials& given) {
  require_setup_link(*home, secret);
  const std::string hash = hash_new_password(given.password);
  auto transaction = home->catalog().begin();
  require_setup_link(*home, secret);  // Someone else may have been quicker.
  Accounts accounts(home->catalog().database());
  User user{.name = given.name, .administrator = true, .created_at = home->clock().now()};
  accounts.save_user(user);
  accounts.save_password_hash(user, hash);
  audit(user_context(home, user.id), "user.create", user.name, "first administrator");
  UserSession session = open_session(home, user, given.address);
  transaction.commit();
  return session;
}

UserSession sign_in(const std::shared_ptr<Home>& home, const Credentials& given) {
  count_attempt(*home, given.name, given.address);
  Accounts accounts(home->catalog().database());
  const auto user = accounts.find_user(given.name);
  const std::string hash = user && !user->disabled ? accounts.password_hash(*user) : "";
  if (password_fits(hash, given.password)) {
    auto transaction = home->catalog().begin();
    // A reset in the meantime has ended the user's sessions, and must end this one too.
    if (accounts.password_hash(*user) == hash) {
      accounts.forget_attempts(given.name, given.address);
      UserSession session = open_session(home, *user, given.address);
      transaction.commit();
      return session;
    }
  }
  audit_failed_sign_in(*home, user, given.address);
  fail("bad_credentials", "the name or the password is wrong.",
       "Try again, or ask an administrator for a new password.");
}

void sign_out(const Context& context) {
  auto transaction = context.catalog().begin();
  Accounts accounts(context.catalog().database());
  const auto credential = accounts.credential_by_id(context.user().credential_id);
  if (!credential || credential->kind != Credential::Kind::session) return;
  accounts.remove_credential(credential->id);
  audit(context, "session.delete", context.actor());
  transaction.commit();
}

void change_password(const Context& context, const std::string& current, const std::string& password,
                     const std::string& address) {
  require_writable(context);
  Accounts accounts(context.catalog().database());
  const User user = accounts.user(context.actor());
  count_attempt(context.home(), user.name, address);
  if (!password_fits(accounts.password_hash(user), current)) {
    audit_failed_sign_in(context.home(), user, address);
    fail("wrong_password", "the current password is wrong.", "Try again, or ask an administrator for a new one.");
  }
  accounts.forget_attempts(user.name, address);
  const std::string hash = hash_new_password(password);
  auto transaction = context.catalog().begin();
  accounts.save_password_hash(user, hash);
  accounts.remove_credentials(Credential::Kind::session, user.id, context.user().credential_id);
  audit(context, "user.password", user.name);
  transaction.commit();
}

Context session_context(std::shared_ptr<Home> home, std::string_view secret) {
  return credential_context(std::move(home), Credential::Kind::session, secret);
}

Context token_context(std::shared_ptr<Home> home, std::string_view secret) {
  return credential_context(std::move(home), Credential::Kind::token, secret);
}

}  // namespace sheaf
