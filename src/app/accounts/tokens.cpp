#include <fmt/format.h>

#include <algorithm>

#include "app/accounts/sessions.h"
#include "app/audit.h"
#include "app/permissions.h"
#include "base/error.h"
#include "base/iso_time.h"
#include "base/json.h"
#include "base/text.h"

namespace sheaf {
namespace {

User token_holder(const Context& context, Accounts& accounts, const std::string& name) {
  if (name.empty() && context.is_command_line()) {
    fail_usage("bad_usage", "a token acts as a user, and none is named.",
               "Give --user NAME. `sheaf user add` makes one.");
  }
  if (!name.empty() && fold_case(trim(name)) != fold_case(context.actor())) require_administrator(context);
  return accounts.user(name.empty() ? context.actor() : name);
}

// Otherwise a token that expires could make itself one that does not.
std::optional<Micros> within_own_token(const Context& context, Accounts& accounts, std::optional<Micros> wanted) {
  const auto own = accounts.credential_by_id(context.user().credential_id);
  if (!own || own->kind != Credential::Kind::token || !own->expires_at) return wanted;
  return std::min(wanted.value_or(*own->expires_at), *own->expires_at);
}

std::string token_summary(const Credential& token) {
  return fmt::format("{}, of {}{}", token.id, token.user, token.read_only ? ", read-only" : "");
}

Micros parse_moment(std::string_view text, Micros now, int direction) {
  constexpr std::int64_t kMostUnits = 100'000;
  if (text.ends_with('d') || text.ends_with('h')) {
    const auto units = parse_integer(text.substr(0, text.size() - 1));
    if (units && *units > 0 && *units <= kMostUnits)
      return now + direction * *units * (text.back() == 'd' ? kDay : kHour);
  }
  if (const auto time = parse_iso_time(text); time && time->shape != IsoTime::Shape::time) return time->value;
  fail_usage("bad_time", fmt::format("{} is neither a time nor a length of time.", in_quotes(text)),
             "Write it as 30d, 12h, 2027-03-31 or 2027-03-31T18:00Z.");
}

}  // namespace

IssuedToken add_token(const Context& context, const NewToken& given) {
  require_writable(context);
  auto transaction = context.catalog().begin();
  Accounts accounts(context.catalog().database());
  const User user = token_holder(context, accounts, given.user);
  const Micros now = context.home().clock().now();
  if (given.expires_at && *given.expires_at <= now) {
    fail_usage("bad_time", "the token would have expired already.",
               "Give a time in the future, or a length such as 30d.");
  }
  // The provider does not tell Sheaf when someone leaves.
  constexpr Micros kLongestForSso = 90 * kDay;
  std::optional<Micros> expires_at = given.expires_at;
  if (user.sso) expires_at = std::min(expires_at.value_or(now + kLongestForSso), now + kLongestForSso);
  IssuedToken issued{{.user_id = user.id,
                      .user = user.name,
                      .name = checked_account_name(given.name),
                      .read_only = given.read_only,
                      .created_at = now,
                      .expires_at = within_own_token(context, accounts, expires_at)}};
  issued.secret = accounts.add_credential(issued.token);
  audit(context, "token.create", issued.token.name, token_summary(issued.token));
  transaction.commit();
  return issued;
}

std::vector<Credential> list_tokens(const Context& context) {
  std::vector<Credential> tokens = Accounts(context.catalog().database()).credentials(Credential::Kind::token);
  const Actor& user = context.user();
  std::erase_if(tokens, [&](const Credential& token) { return !user.administrator && token.user_id != user.id; });
  return tokens;
}

Credential revoke_token(const Context& context, const std::string& id) {
  require_writable(context);
  auto transaction = context.catalog().begin();
  std::vector<Credential> tokens = list_tokens(context);
  const bool is_id = std::ranges::contains(tokens, id, &Credential::id);
  std::erase_if(
      tokens, [&](const Credential& token) { return is_id ? token.id != id : fold_case(token.name) != fold_case(id); });
  // What was given is not repeated: it may be the secret itself.
  if (tokens.empty())
    fail("unknown_token", "there is no token with that ID or name.", "Check the ID or the name.", {},
         {action_fix("List the tokens", "token list")});
  if (tokens.size() > 1) {
    fail("ambiguous_name", fmt::format("{} tokens are named {}.", tokens.size(), in_quotes(id)), "Give the ID instead.",
         {}, {action_fix("List the tokens", "token list")});
  }
  Accounts(context.catalog().database()).remove_credential(tokens.front().id);
  audit(context, "token.revoke", tokens.front().name, token_summary(tokens.front()));
  transaction.commit();
  return tokens.front();
}

Micros parse_expiry(std::string_view text, Micros now) { return parse_moment(text, now, 1); }

Micros parse_since(std::string_view text, Micros now) { return parse_moment(text, now, -1); }

void to_json(Json& json, const Credential& token) {
  json = {{"id", token.id},
          {"name", token.name},
          {"user", token.user},
          {"user_disabled", token.user_disabled},
          {"read_only", token.read_only},
          {"created_at", format_utc_timestamp(token.created_at)},
          {"expires_at", token.expires_at ? Json(format_utc_timestamp(*token.expires_at)) : Json()}};
}

void to_json(Json& json, const IssuedToken& issued) {
  json = issued.token;
  json["token"] = issued.secret;
}

}  // namespace sheaf
