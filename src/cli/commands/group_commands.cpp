#include <fmt/format.h>

#include "app/accounts/users.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/listing.h"
#include "cli/open_context.h"

namespace sheaf::cli {
namespace {

void run_group_list(Invocation& call) {
  const auto row = [](const Group& group) {
    return std::vector{group.name, join(group.members, ", "), join(group.sso_groups, ", ")};
  };
  print_listing(call, list_groups(open_context(call)), {"name", "members", "single sign-on"}, row,
                "There are no groups yet. Make one with `sheaf group add`.");
}

void print_group(const Invocation& call, const Group& group, std::string_view verb) {
  print_outcome(call, group,
                fmt::format("group {}: {} ({})", group.name, verb, count_of(std::ssize(group.members), "member")));
}

std::optional<std::vector<std::string>> given_sso_groups(const Invocation& call) {
  return call.texts("sso-group").empty() ? std::nullopt : std::optional(call.texts("sso-group"));
}

void run_group_add(Invocation& call) {
  const std::vector<std::string>& words = call.arguments();
  print_group(call,
              add_group(open_context(call), words[0],
                        {.add = {words.begin() + 1, words.end()}, .sso_groups = given_sso_groups(call)}),
              "created");
}

void run_group_edit(Invocation& call) {
  const GroupEdit edit{.add = call.texts("add"), .remove = call.texts("remove"), .sso_groups = given_sso_groups(call)};
  if (edit.add.empty() && edit.remove.empty() && !edit.sso_groups) call.misuse("nothing to change is given.");
  print_group(call, edit_group(open_context(call), call.arguments()[0], edit), "updated");
}

void run_group_remove(Invocation& call) {
  print_group(call, delete_group(open_context(call), call.arguments()[0]), "removed");
}

}  // namespace

std::vector<Command> group_commands() {
  const Flag sso_group{"sso-group", "NAME",
                       "Whoever has this group or role at the provider of single sign-on is a member. It replaces the "
                       "earlier ones; '' leaves none.",
                       0, true};
  return {{.name = "group list",
           .summary = "List the groups and their members.",
           .example = "sheaf group list",
           .run = run_group_list},
          {.name = "group add",
           .summary = "Make a group of users.",
           .arguments = {"NAME [USER...]", 1, Arguments::kAny},
           .flags = {sso_group},
           .example = "sheaf group add finance anna luca\nsheaf group add controllers --sso-group Sheaf.Controller",
           .run = run_group_add},
          {.name = "group edit",
           .summary = "Change a group's members.",
           .arguments = {"NAME", 1, 1},
           .flags = {{"add", "USER", "Put this user in.", 0, true},
                     {"remove", "USER", "Take this user out.", 0, true},
                     sso_group},
           .example = "sheaf group edit finance --add sara --remove luca",
           .run = run_group_edit},
          {.name = "group remove",
           .summary = "Delete a group with its grants.",
           .arguments = {"NAME", 1, 1},
           .example = "sheaf group remove finance",
           .run = run_group_remove}};
}

}  // namespace sheaf::cli
