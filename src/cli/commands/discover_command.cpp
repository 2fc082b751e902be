#include <fmt/format.h>

#include <algorithm>

#include "app/connections/discover.h"
#include "app/yaml.h"
#include "base/text.h"
#include "cli/changes.h"
#include "cli/commands.h"
#include "cli/open_context.h"
#include "cli/setting_flags.h"

namespace sheaf::cli {
namespace {

// printable() keeps a column's name from ending its comment. YAML also breaks lines at these two.
std::string comment_line(const std::string& text) {
  std::string line = printable(text);
  for (const std::string_view separator : {"\u2028", "\u2029"}) {
    for (auto at = line.find(separator); at != std::string::npos; at = line.find(separator, at)) {
      line.replace(at, separator.size(), " ");
    }
  }
  return "  # " + line;
}

void print_proposal(Console& console, const Proposal& table) {
  constexpr const char* kStates[] = {"New", "Known", "Has new columns"};
  const std::string files = table.files > 1 ? ", " + count_of(table.files, "file") : "";
  console.print(comment_line(kStates[std::to_underlying(table.state)] + files + ". The sample has:"));
  for (const Column& column : table.columns) {
    const bool is_new = std::ranges::contains(table.new_columns, column.name);
    console.print(comment_line(fmt::format("  {}: {}{}", column.name, type_name(column.type), is_new ? " (new)" : "")));
  }
  for (const std::string& line : split(yaml_text(Json::array({escape_variables(table.declaration)})), '\n')) {
    console.print("  " + line);
  }
}

void report_discovery(Console& console, const Discovery& discovery) {
  console.findings(discovery.findings);
  for (const Proposal& table : discovery.tables) {
    if (table.new_columns.empty()) continue;
    console.note(fmt::format("{} has new columns: {}.", table.name(), list_quoted(table.new_columns)));
  }
  const auto count = [&](Proposal::State state) {
    return std::ranges::count(discovery.tables, state, &Proposal::state);
  };
  console.note(fmt::format("Found {}: {} new, {} with new columns; {} stale.",
                           count_of(std::ssize(discovery.tables), "table"), count(Proposal::State::fresh),
                           count(Proposal::State::changed), discovery.stale.size()));
}

void run_discover(Invocation& call) {
  Console& console = call.console();
  const auto progress = [&](std::int64_t done, std::int64_t total) {
    console.progress(fmt::format("sampling {} of {}", done, total), done, total);
  };
  const DiscoveryRequest request{call.arguments()[0], given_settings(call), progress};
  const Context context = open_context(call);
  console.progress("listing");
  const Discovery discovery = discover(context, request, call.effort());
  const bool applies = call.is_on("apply");
  const std::vector<Change> changes = applies ? apply_discovery(context, discovery) : std::vector<Change>();
  if (call.json()) {
    Json report = discovery;
    if (applies) report["changes"] = changes;
    return console.print_json(report);
  }
  if (applies) {
    for (const Change& change : changes) print_change(call, change);
  } else {
    console.print(discovery.tables.empty() ? "datasources: []" : "datasources:");
    for (const Proposal& table : discovery.tables) print_proposal(console, table);
  }
  report_discovery(console, discovery);
  if (!discovery.tables.empty()) console.hint(applies ? "Next: sheaf refresh --all" : "Add --apply to create them.");
}

}  // namespace

Command discover_command() {
  return {.name = "discover",
          .summary = "Find the tables that a connection reaches, and propose them as YAML for `apply`.",
          .details =
              "A table is a folder of CSV or TSV files, a worksheet, or a tab of a Google spreadsheet. The reading "
              "settings that are given go into each proposal. Run again, it says which tables are new, have new "
              "columns, or are gone.",
          .arguments = {"CONNECTION", 1, 1},
          .flags = {{"apply", "", "Save the proposed datasources. Nothing is refreshed or deleted."}},
          .settings = discovery_settings,
          .example =
              "sheaf discover sharepoint --format excel --path Finance > tables.yaml\n"
              "sheaf discover inbox --format csv --pattern 'sales_*.csv' --apply",
          .run = run_discover};
}

}  // namespace sheaf::cli
