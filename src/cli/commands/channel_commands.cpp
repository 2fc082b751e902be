#include <fmt/format.h>

#include "app/notify/channels.h"
#include "base/shell_word.h"
#include "base/text.h"
#include "cli/changes.h"
#include "cli/commands.h"
#include "cli/listing.h"
#include "cli/open_context.h"
#include "cli/setting_flags.h"

namespace sheaf::cli {
namespace {

void run_channel_add(Invocation& call) {
  const Json given = given_settings(call);
  const Change change = add_channel(open_context(call), call.arguments()[0], given, ask_on_terminal(call));
  print_change(call, change);
  call.console().hint(fmt::format("Next: sheaf channel test {}", shell_word(change.name)));
}

void run_channel_edit(Invocation& call) {
  const Json edit = given_edit(call);
  if (edit.empty()) call.misuse("no setting to change is given.");
  print_change(call, edit_channel(open_context(call), call.arguments()[0], edit, ask_on_terminal(call)));
}

void run_channel_remove(Invocation& call) {
  print_change(call, delete_channel(open_context(call), call.arguments()[0]));
}

void run_channel_test(Invocation& call) {
  const std::string& name = call.arguments()[0];
  test_channel(open_context(call), name, call.stop());
  print_outcome(call, {{"channel", name}, {"status", "succeeded"}}, fmt::format("channel {}: sent", name));
}

void run_channel_list(Invocation& call) {
  const auto row = [](const Json& channel) {
    return std::vector<std::string>{channel["name"], channel["type"],
                                    list_some(channel["settings"].value("to", std::vector<std::string>())),
                                    std::to_string(channel["datasources"].size()), channel["waiting"].dump()};
  };
  print_listing(call, list_channels(open_context(call)), {"name", "type", "to", "datasources", "waiting"}, row,
                "There are no channels yet. Make one with `sheaf channel add`.", {false, false, false, true, true});
}

}  // namespace

std::vector<Command> channel_commands() {
  return {{.name = "channel add",
           .summary = "Save a webhook or email recipients, for datasources to notify.",
           .details = "A datasource picks among the channels with its setting notify.",
           .arguments = {"NAME", 1, 1},
           .settings = channel_settings,
           .example = "sheaf channel add chat --type webhook --url-env SLACK_WEBHOOK\n"
                      "sheaf channel add finance --type email --host smtp.example.com --user sheaf \\\n"
                      "  --password-env SMTP_PASSWORD --from sheaf@example.com --to finance@example.com",
           .run = run_channel_add},
          {.name = "channel list",
           .summary = "List the channels, with how many messages wait for each.",
           .example = "sheaf channel list",
           .run = run_channel_list},
          {.name = "channel edit",
           .summary = "Change some settings of a channel.",
           .details = "A new host, port or user takes the password again.",
           .arguments = {"NAME", 1, 1},
           .flags = {unset_flag()},
           .settings = channel_settings,
           .example = "sheaf channel edit finance --to finance@example.com,audit@example.com",
           .run = run_channel_edit},
          {.name = "channel test",
           .summary = "Send a test message through a channel.",
           .arguments = {"NAME", 1, 1},
           .example = "sheaf channel test finance",
           .run = run_channel_test},
          {.name = "channel remove",
           .summary = "Delete a channel that no datasource uses.",
           .arguments = {"NAME", 1, 1},
           .example = "sheaf channel remove chat",
           .run = run_channel_remove}};
}

}  // namespace sheaf::cli
