#include <fmt/format.h>

#include "app/accounts/users.h"
#include "base/shell_word.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/listing.h"
#include "cli/open_context.h"
#include "cli/setting_flags.h"

namespace sheaf::cli {
namespace {

const Settings& password_setting() {
  static const Settings settings = {{.name = "password", .help = "At least 8 characters.", .secret = true}};
  return settings;
}

std::string given_password(const Invocation& call) {
  if (const Json given = given_settings(call); given.contains("password")) return given["password"];
  std::string password = call.console().ask_secret("Password (not shown as you type)");
  if (password.empty())
    call.misuse("no password is given. Type one on a terminal, or give --password-env or --password-file.");
  if (call.console().ask_secret("The same again") != password) {
    fail_usage("bad_password", "the two passwords differ.", "Try again.");
  }
  return password;
}

std::optional<bool> given_switch(const Invocation& call, std::string_view flag) {
  return call.texts(flag).empty() ? std::nullopt : std::optional(call.is_on(flag));
}

void run_user_list(Invocation& call) {
  const auto row = [](const User& user) {
    return std::vector<std::string>{user.name, user.administrator ? "administrator" : "user",
                                    user.disabled ? "disabled" : "active", join(user.groups, ", ")};
  };
  print_listing(call, list_users(open_context(call)), {"name", "role", "state", "groups"}, row,
                "There are no users yet. Make one with `sheaf user add`.");
}

void run_user_add(Invocation& call) {
  NewUser given{.name = call.arguments()[0], .administrator = call.is_on("administrator")};
  if (!call.is_on("no-password")) {
    given.password = given_password(call);
  } else if (!given_settings(call).empty()) {
    call.misuse("a password and --no-password cannot both be given.");
  }
  const User user = add_user(open_context(call), given);
  print_outcome(call, user, fmt::format("user {}: created", user.name));
  if (!user.administrator)
    call.console().hint(fmt::format("Next: sheaf grant add VIEW FOLDER --user {}", shell_word(user.name)));
}

void run_user_edit(Invocation& call) {
  const UserEdit edit{call.text("name"), given_switch(call, "administrator"), given_switch(call, "disabled")};
  if (!edit.name && !edit.administrator && !edit.disabled) call.misuse("nothing to change is given.");
  const User user = edit_user(open_context(call), call.arguments()[0], edit);
  print_outcome(call, user, fmt::format("user {}: updated", user.name));
}

void run_user_password(Invocation& call) {
  const Context context = open_context(call);
  const std::string name = show_user(context, call.arguments()[0]).name;
  const User user = reset_password(context, name, given_password(call));
  print_outcome(call, user, fmt::format("user {}: password set", user.name));
}

void run_user_remove(Invocation& call) {
  const User user = delete_user(open_context(call), call.arguments()[0]);
  print_outcome(call, user, fmt::format("user {}: removed", user.name));
}

}  // namespace

std::vector<Command> user_commands() {
  return {
      {.name = "user list", .summary = "List the users.", .example = "sheaf user list", .run = run_user_list},
      {.name = "user add",
       .summary = "Make an account for the server.",
       .details = "On a terminal the password is asked for. A new user sees nothing until given a grant.",
       .arguments = {"NAME", 1, 1},
       .flags = {{"administrator", "", "May do everything, in every folder."},
                 {"no-password", "", "Cannot sign in, and acts only through tokens."}},
       .settings = password_setting,
       .example = "sheaf user add anna --administrator\nsheaf user add power-bi --no-password",
       .run = run_user_add},
      {.name = "user edit",
       .summary = "Rename, promote or disable a user.",
       .arguments = {"NAME", 1, 1},
       .flags = {{"name", "NEW_NAME", "Rename them."},
                 {"administrator", "", "Make them an administrator; --administrator=false undoes it."},
                 {"disabled", "", "Stop their sessions, tokens and schedules; --disabled=false lets them in again."}},
       .example = "sheaf user edit luca --disabled",
       .run = run_user_edit},
      {.name = "user password",
       .summary = "Reset a user's password.",
       .details = "This ends their sessions, and lifts a bar after failed sign-ins. Their tokens stay.",
       .arguments = {"NAME", 1, 1},
       .settings = password_setting,
       .example = "sheaf user password anna",
       .run = run_user_password},
      {.name = "user remove",
       .summary = "Delete a user with their grants and tokens.",
       .details = "What they made stays. Schedules that act with their rights switch off.",
       .arguments = {"NAME", 1, 1},
       .example = "sheaf user remove luca",
       .run = run_user_remove}};
}

}  // namespace sheaf::cli
