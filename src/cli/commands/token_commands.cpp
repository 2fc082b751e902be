#include <fmt/format.h>

#include "app/accounts/sessions.h"
#include "cli/commands.h"
#include "cli/listing.h"
#include "cli/open_context.h"
#include "cli/wording.h"

namespace sheaf::cli {
namespace {

void run_token_list(Invocation& call) {
  const auto row = [](const Credential& token) {
    return std::vector<std::string>{token.id, token.name, token.user, token.read_only ? "read-only" : "full",
                                    token.expires_at ? to_the_second(*token.expires_at) : "never"};
  };
  print_listing(call, list_tokens(open_context(call)), {"id", "name", "user", "access", "expires"}, row,
                "There are no tokens yet. Make one with `sheaf token add`.");
}

void run_token_add(Invocation& call) {
  const Context context = open_context(call);
  NewToken given{call.arguments()[0], call.text("user").value_or(""), call.is_on("read-only")};
  if (const auto expiry = call.text("expires")) given.expires_at = parse_expiry(*expiry, context.home().clock().now());
  const IssuedToken issued = add_token(context, given);
  print_outcome(call, issued, issued.secret);
  call.console().hint("Copy it now: it is not shown again. Send it as `Authorization: Bearer TOKEN`.");
}

void run_token_revoke(Invocation& call) {
  const Credential token = revoke_token(open_context(call), call.arguments()[0]);
  print_outcome(call, token, fmt::format("token {} of {}: revoked", token.name, token.user));
}

}  // namespace

std::vector<Command> token_commands() {
  return {
      {.name = "token list", .summary = "List the API tokens.", .example = "sheaf token list", .run = run_token_list},
      {.name = "token add",
       .summary = "Make an API token, and print it this once.",
       .arguments = {"NAME", 1, 1},
       .flags = {{"user", "NAME", "The user whose rights it has."},
                 {"read-only", "", "It can change and run nothing."},
                 {"expires", "WHEN", "After a time such as 90d or 12h, or on a date. Default: never."}},
       .example = "sheaf token add dashboard --user anna --read-only --expires 90d",
       .run = run_token_add},
      {.name = "token revoke",
       .summary = "End an API token, given by its ID or its name.",
       .arguments = {"ID", 1, 1},
       .example = "sheaf token revoke dashboard",
       .run = run_token_revoke}};
}

}  // namespace sheaf::cli
