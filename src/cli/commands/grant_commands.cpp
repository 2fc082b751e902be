#include <fmt/format.h>

#include "app/accounts/folders.h"
#include "cli/commands.h"
#include "cli/listing.h"
#include "cli/open_context.h"
#include "cli/wording.h"

namespace sheaf::cli {
namespace {

Grant given_grant(const Invocation& call) {
  Grant grant{"", call.arguments()[1], parse_capability(call.arguments()[0]), call.text("user").value_or(""),
              call.text("group").value_or("")};
  if (grant.user.empty() == grant.group.empty()) call.misuse("give either --user or --group.");
  // An unset shell variable must not stand for everything.
  if (grant.folder.empty()) call.misuse("the folder's name is empty. The top folder is /.");
  return grant;
}

std::string grant_holder(const Grant& grant) {
  return grant.user.empty() ? "group " + grant.group : "user " + grant.user;
}

void print_grant(const Invocation& call, const Grant& grant, std::string_view verb) {
  print_outcome(call, grant,
                fmt::format("{} on {} for {}: {}", capability_name(grant.capability), folder_label(grant.folder),
                            grant_holder(grant), verb));
}

void run_grant_list(Invocation& call) {
  const auto row = [](const Grant& grant) {
    return std::vector<std::string>{folder_label(grant.folder), capability_name(grant.capability), grant_holder(grant)};
  };
  print_listing(call, list_grants(open_context(call)), {"folder", "capability", "for"}, row,
                "There are no grants yet. Give one with `sheaf grant add`.");
}

void run_grant_add(Invocation& call) {
  const Grant given = given_grant(call);
  print_grant(call, add_grant(open_context(call), given), "granted");
}

void run_grant_remove(Invocation& call) {
  const Grant given = given_grant(call);
  print_grant(call, delete_grant(open_context(call), given), "removed");
}

}  // namespace

std::vector<Command> grant_commands() {
  const std::vector<Flag> holder = {{"user", "NAME", "The user whom it is for."}, {"group", "NAME", "Or the group."}};
  return {{.name = "grant list", .summary = "List the grants.", .example = "sheaf grant list", .run = run_grant_list},
          {.name = "grant add",
           .summary = "Give a user or a group a right on a folder and all below it.",
           .details = "VIEW sees datasources and reads rows. RUN also refreshes and schedules them, and EDIT also "
                      "changes them. CONNECT sees and uses connections, and is needed to refresh through one. MANAGE "
                      "is all of these, and grants. The top folder is /.",
           .arguments = {"CAPABILITY FOLDER", 2, 2},
           .flags = holder,
           .example = "sheaf grant add VIEW Operations --group finance\nsheaf grant add MANAGE / --user anna",
           .run = run_grant_add},
          {.name = "grant remove",
           .summary = "Take a grant away.",
           .arguments = {"CAPABILITY FOLDER", 2, 2},
           .flags = holder,
           .example = "sheaf grant remove VIEW Operations --group finance",
           .run = run_grant_remove}};
}

}  // namespace sheaf::cli
