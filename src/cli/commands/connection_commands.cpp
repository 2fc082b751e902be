#include <fmt/format.h>

#include "app/connections/connections.h"
#include "app/connections/explore.h"
#include "app/yaml.h"
#include "base/shell_word.h"
#include "base/text.h"
#include "cli/changes.h"
#include "cli/commands.h"
#include "cli/listing.h"
#include "cli/open_context.h"
#include "cli/setting_flags.h"
#include "cli/test_report.h"

namespace sheaf::cli {
namespace {

void run_connection_add(Invocation& call) {
  const Json given = given_settings(call);
  const Change change = add_connection(open_context(call), call.arguments()[0], given, ask_on_terminal(call));
  print_change(call, change);
  call.console().hint(fmt::format("Next: sheaf connection test {}", shell_word(change.name)));
}

void run_connection_edit(Invocation& call) {
  const ConnectionEdit edit{given_edit(call), call.text("name"), call.is_on("ask-secret")};
  if (edit.settings.empty() && !edit.new_name && !edit.renew_secret) call.misuse("no setting to change is given.");
  print_change(call, edit_connection(open_context(call), call.arguments()[0], edit, ask_on_terminal(call)));
}

void run_connection_test(Invocation& call) {
  call.console().progress("testing");
  report_test(call, test_connection(open_context(call), call.arguments()[0], call.stop()));
}

void run_connection_browse(Invocation& call) {
  const std::vector<std::string>& words = call.arguments();
  const BrowseRequest request{words[0], words.size() > 1 ? words[1] : "", call.text("search").value_or("")};
  call.console().progress("listing");
  Browsed browsed = browse_connection(open_context(call), request, call.stop());
  if (browsed.rows.empty()) {
    call.console().note("Nothing was found.");
  } else if (call.json()) {
    for (const Json& entry : browsed.entries) call.console().print_json(entry);
  } else {
    browsed.rows.insert(browsed.rows.begin(), browsed.heading);
    call.console().print_grid({.rows = std::move(browsed.rows), .right_aligned = {false, false, true}});
  }
}

void run_connection_remove(Invocation& call) {
  print_change(call, delete_connection(open_context(call), call.arguments()[0]));
}

void run_connection_list(Invocation& call) {
  const auto row = [](const ConnectionState& state) {
    return std::vector{state.connection.name, state.connection.type, std::to_string(state.datasources.size())};
  };
  print_listing(call, list_connections(open_context(call)), {"name", "type", "datasources"}, row,
                "There are no connections yet. Make one with `sheaf connection add` or `sheaf apply`.");
}

void run_connection_show(Invocation& call) {
  const ConnectionState state = show_connection(open_context(call), call.arguments()[0]);
  if (call.json()) return call.console().print_json(state);
  call.console().print(yaml_text(connection_declaration(state.connection)));
  for (const auto& [name, token] : state.connection.secrets) call.console().print(name + ": (stored, never shown)");
  call.console().print(state.datasources.empty() ? "\nNo datasource uses it."
                                                 : fmt::format("\nUsed by {}.", list_some(state.datasources, 20)));
}

}  // namespace

std::vector<Command> connection_commands() {
  return {
      {.name = "connection add",
       .summary = "Save how to reach a place, such as a folder, a SharePoint site or a database.",
       .details = "NAME may have folders, as in Operations/sharepoint. A secret comes from an environment variable "
                  "or a file; on a terminal, one that is left out is asked for.",
       .arguments = {"NAME", 1, 1},
       .settings = connection_settings,
       .example = "sheaf connection add inbox --type folder --root ./inbox\n"
                  "sheaf connection add Sales/google --type google_sheets --key-file reader-key.json\n"
                  "sheaf connection add Operations/sharepoint --type sharepoint \\\n"
                  "  --url https://acme.sharepoint.com/sites/Operations --tenant-id acme.onmicrosoft.com \\\n"
                  "  --client-id 0b1f6c1e-5a52-4f0e-9d3a-7c2e8f4b6a10 --client-secret-env SHAREPOINT_SECRET",
       .run = run_connection_add},
      {.name = "connection list",
       .summary = "List the connections.",
       .example = "sheaf connection list",
       .run = run_connection_list},
      {.name = "connection show",
       .summary = "Show a connection's settings, without its secrets.",
       .arguments = {"NAME", 1, 1},
       .example = "sheaf connection show Operations/sharepoint",
       .run = run_connection_show},
      {.name = "connection edit",
       .summary = "Change some settings of a connection.",
       .details = "The stored secret stays, unless the change alters where it is sent or what it reaches: then it "
                  "must be given again.",
       .arguments = {"NAME", 1, 1},
       .flags = {unset_flag(),
                 {"name", "NEW_NAME", "Rename or move it. Its datasources follow."},
                 {"ask-secret", "", "Ask for a new secret on the terminal. An empty answer keeps the stored one."}},
       .settings = connection_settings,
       .example = "sheaf connection edit sharepoint --client-secret-env NEW_SECRET",
       .run = run_connection_edit},
      {.name = "connection test",
       .summary = "Try a connection step by step, and say what to do about a failure.",
       .arguments = {"NAME", 1, 1},
       .example = "sheaf connection test Operations/sharepoint",
       .run = run_connection_test},
      connection_login_command(),
      {.name = "connection browse",
       .summary = "List the files, lists, spreadsheets or tabs that a connection reaches.",
       .details =
           "For a store of files, it lists the top or one FOLDER. For Google Sheets, it lists the spreadsheets shared "
           "with the account, or the tabs of one SPREADSHEET, given by its link or ID.",
       .arguments = {"NAME [FOLDER|SPREADSHEET]", 1, 2},
       .flags = {{"search", "TEXT", "Only the names that hold this text."}},
       .example = "sheaf connection browse sharepoint Magazzino/Inventari\n"
                  "sheaf connection browse Sales/google --search targets",
       .run = run_connection_browse},
      {.name = "connection remove",
       .summary = "Delete a connection that no datasource uses.",
       .arguments = {"NAME", 1, 1},
       .example = "sheaf connection remove inbox",
       .run = run_connection_remove}};
}

}  // namespace sheaf::cli
