#include "app/sign_on/sign_on.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/audit.h"
#include "base/base64.h"
#include "base/error.h"
#include "base/text.h"
#include "connectors/signing.h"
#include "net/url.h"

namespace sheaf {
namespace {

// All three follow from the browser's secret, so the catalog need hold nothing but its hash.
SignOnProofs proofs_of(const std::string& secret) {
  const auto derived = [&](const char* purpose) { return base64url(sha256(purpose + secret)); };
  return {derived("state"), derived("nonce"), derived("verifier")};
}

BegunSignOn begin_attempt(Home& home, SignOnProvider& provider, Credential attempt, const std::stop_token& stop) {
  Accounts accounts(home.catalog().database());
  attempt.kind = Credential::Kind::sign_on;
  attempt.created_at = home.clock().now();
  attempt.expires_at = attempt.created_at + kSignOnLifetime;
  accounts.remove_expired_credentials(attempt.kind, attempt.created_at);
  std::string secret = accounts.add_credential(attempt);
  return {provider.page(proofs_of(secret), stop), std::move(secret)};
}

Credential take_attempt(Home& home, const SignOnSettings& settings, const SignOnAnswer& answer) {
  auto transaction = home.catalog().begin();
  Accounts accounts(home.catalog().database());
  const auto attempt = accounts.find_credential(Credential::Kind::sign_on, answer.secret, home.clock().now());
  if (!attempt || field_value(answer.query, "state") != proofs_of(answer.secret).state) {
    fail("stale_sign_in", "this sign-in was begun too long ago or in another browser, or has been used.",
         fmt::format("Begin it again, at {}.", settings.redirect_uri.substr(0, settings.redirect_uri.rfind('/'))));
  }
  accounts.remove_credential(attempt->id);
  transaction.commit();
  return *attempt;
}

// The name that the provider suggests, made fit for an account, with a number if it is taken.
std::string free_name(Accounts& accounts, std::string wanted) {
  constexpr std::size_t kLongest = 180;
  std::ranges::replace_if(wanted, [](unsigned char c) { return c < ' ' || c == 0x7f || c == '/'; }, '_');
  if (wanted.size() > kLongest || wanted.find_first_not_of('.') == std::string::npos) wanted = "user";
  std::string name = wanted;
  for (int number = 2; fold_case(name) == kCommandLineName || accounts.find_user(name); ++number) {
    name = fmt::format("{} ({})", wanted, number);
  }
  return name;
}

// `linked_id` is that of the user who began the attempt, if one did.
User account_of(const std::shared_ptr<Home>& home, const std::string& issuer, const Identity& identity,
                const std::string& linked_id) {
  Accounts accounts(home->catalog().database());
  if (std::optional<User> known = accounts.user_by_identity(issuer, identity.subject)) {
    if (!linked_id.empty() && known->id != linked_id) {
      refuse_sign_on(fmt::format("it already leads to the user {}", in_quotes(known->name)),
                     "Ask an administrator to delete that user, and then link this one again.");
    }
    return *known;
  }
  User user{.created_at = home->clock().now()};
  if (linked_id.empty()) {
    user.name = free_name(accounts, identity.name);
    accounts.save_user(user);
  } else {
    user = accounts.user(user_context(home, linked_id).actor());
  }
  accounts.add_identity(issuer, identity.subject, user);
  audit(user_context(home, user.id), linked_id.empty() ? "user.create" : "user.link", user.name, "single sign-on");
  return user;
}

bool is_object_id(const std::string& name) { return name.size() == 36 && std::ranges::count(name, '-') == 4; }

void follow_groups(const std::shared_ptr<Home>& home, const User& user, const Identity& identity) {
  Grants grants(home->catalog().database());
  std::vector<std::string> ids;
  for (const Group& group : grants.groups()) {
    if (identity.groups_left_out && std::ranges::any_of(group.sso_groups, is_object_id)) {
      refuse_sign_on("the account is in too many groups for Entra ID to list them",
                     "Ask an administrator to have Entra ID send only the groups that are assigned to the application, "
                     "or to map app roles.");
    }
    // Only an ID is the same in either letter case.
    const auto is_same = [](const std::string& mapped, const std::string& own) {
      return is_object_id(mapped) ? equals_ascii_case(mapped, own) : mapped == own;
    };
    if (std::ranges::find_first_of(group.sso_groups, identity.groups, is_same) != group.sso_groups.end())
      ids.push_back(group.id);
  }
  grants.set_sso_memberships(user.id, ids);
  const std::vector<std::string> groups = Accounts(home->catalog().database()).user(user.name).groups;
  if (groups == user.groups) return;
  audit(user_context(home, user.id), "user.update", user.name,
        "groups by single sign-on: " + (groups.empty() ? "none" : join(groups, ", ")));
}

}  // namespace

BegunSignOn begin_sign_on(Home& home, SignOnProvider& provider, const std::string& return_to,
                          const std::stop_token& stop) {
  // Browsers read //host and /\host as another site, and drop tabs and line breaks first.
  if (!return_to.starts_with('/') || return_to.starts_with("//") ||
      std::ranges::any_of(return_to, [](unsigned char c) { return c <= ' ' || c == '\\'; })) {
    fail_usage("bad_return_address", "the page to return to is not one of this server's.",
               "Give a path, such as /sql.");
  }
  return begin_attempt(home, provider, {.name = return_to}, stop);
}

BegunSignOn begin_linking(const Context& context, SignOnProvider& provider, const std::stop_token& stop) {
  // Otherwise a token that expires could give itself a way in that does not.
  const auto own = Accounts(context.catalog().database()).credential_by_id(context.user().credential_id);
  if (!own || own->kind != Credential::Kind::session) {
    fail("session_needed", "a token cannot link its user to single sign-on.",
         "Sign in to the web app, and link the account there.");
  }
  return begin_attempt(context.home(), provider, {.user_id = context.user().id, .name = "/"}, stop);
}

SignedOn complete_sign_on(const std::shared_ptr<Home>& home, SignOnProvider& provider, const SignOnAnswer& answer,
                          const std::stop_token& stop) {
  const SignOnSettings& settings = provider.settings();
  const Credential attempt = take_attempt(*home, settings, answer);
  try {
    const Identity identity = provider.identify(answer.query, proofs_of(answer.secret), stop);
    auto transaction = home->catalog().begin();
    const User user = account_of(home, settings.issuer, identity, attempt.user_id);
    if (user.disabled)
      refuse_sign_on(fmt::format("the user {} is disabled", in_quotes(user.name)), "Ask an administrator.");
    follow_groups(home, user, identity);
    SignedOn result{open_session(home, user, answer.address, {"single sign-on", settings.session_lifetime}),
                    attempt.name};
    transaction.commit();
    return result;
  } catch (const Error& error) {
    const Finding& cause = error.findings().front();
    if (cause.code == "sign_on_refused") {
      add_audit_entry(home->catalog().database(),
                      {.at = home->clock().now(),
                       .action = "session.refuse",
                       .detail = fmt::format("from {}; {}", answer.address, cause.message)});
    }
    throw;
  }
}

}  // namespace sheaf
