#include <fmt/format.h>

#include "app/connections/explore.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/open_context.h"
#include "cli/test_report.h"
#include "cli/wording.h"

namespace sheaf::cli {
namespace {

int run_connection_test(Invocation& call) {
  call.console().progress("testing");
  return report_test(call, test_connection(open_context(call), call.arguments()[0], call.stop()));
}

// An entry of a listing as a row under `heading`.
struct ListedEntry {
  std::vector<std::string> heading;
  std::vector<std::string> row;
};

ListedEntry listed(const Item& item) {
  return {{"path", "modified", "bytes"},
          {item.path + (item.is_folder ? "/" : ""), to_the_second(item.modified_at),
           item.is_folder ? "" : with_thousands(item.size)}};
}

ListedEntry listed(const SpreadsheetEntry& spreadsheet) {
  return {{"spreadsheet", "id", "modified"},
          {spreadsheet.name, spreadsheet.id, to_the_second(spreadsheet.modified_at)}};
}

ListedEntry listed(const TabEntry& tab) {
  return {{"tab", "gid", "grid"},
          {tab.title + (tab.hidden ? " (hidden)" : ""), std::to_string(tab.id),
           fmt::format("{} x {}", with_thousands(tab.rows), with_thousands(tab.columns))}};
}

int run_connection_browse(Invocation& call) {
  const std::vector<std::string>& words = call.arguments();
  const BrowseRequest request{words[0], words.size() > 1 ? words[1] : "", call.text("search").value_or("")};
  call.console().progress("listing");
  Grid grid{.right_aligned = {false, false, true}};
  const auto add_entries = [&](const auto& entries) {
    for (const auto& entry : entries) {
      auto [heading, row] = listed(entry);
      if (grid.rows.empty()) grid.rows.push_back(std::move(heading));
      grid.rows.push_back(std::move(row));
    }
  };
  const Listing listing = browse_connection(open_context(call), request, call.stop());
  std::visit(add_entries, listing);
  if (grid.rows.empty()) {
    call.console().note("Nothing was found.");
  } else if (call.json()) {
    for (const Json& entry : listing_json(listing)) call.console().print_json(entry);
  } else {
    call.console().print_grid(std::move(grid));
  }
  return 0;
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
  return {.name = "connection browse",
          .summary = "List the files, spreadsheets or tabs that a connection reaches.",
          .details =
              "For a store of files, it lists the top or one FOLDER. For Google, it lists the spreadsheets shared "
              "with the account, or the tabs of one SPREADSHEET, given by its link or ID.",
          .arguments = {"NAME [FOLDER|SPREADSHEET]", 1, 2},
          .flags = {{"search", "TEXT", "Only the names that hold this text."}},
          .example =
              "sheaf connection browse sharepoint Magazzino/Inventari\n"
              "sheaf connection browse Sales/google --search targets",
          .run = run_connection_browse};
}

}  // namespace sheaf::cli
