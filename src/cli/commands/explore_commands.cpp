#include "app/connections/explore.h"
#include "cli/commands.h"
#include "cli/open_context.h"
#include "cli/test_report.h"

namespace sheaf::cli {
namespace {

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

}  // namespace

Command connection_test_command() {
  return {.name = "connection test",
          .summary = "Try a connection step by step, and say what to do about a failure.",
          .arguments = {"NAME", 1, 1},
          .example = "sheaf connection test Operations/sharepoint",
          .run = run_connection_test};
}

Command connection_browse_command() {
  return {
      .name = "connection browse",
      .summary = "List the files, lists, spreadsheets or tabs that a connection reaches.",
      .details =
          "For a store of files, it lists the top or one FOLDER. For Google Sheets, it lists the spreadsheets shared "
          "with the account, or the tabs of one SPREADSHEET, given by its link or ID.",
      .arguments = {"NAME [FOLDER|SPREADSHEET]", 1, 2},
      .flags = {{"search", "TEXT", "Only the names that hold this text."}},
      .example =
          "sheaf connection browse sharepoint Magazzino/Inventari\n"
          "sheaf connection browse Sales/google --search targets",
      .run = run_connection_browse};
}

}  // namespace sheaf::cli
