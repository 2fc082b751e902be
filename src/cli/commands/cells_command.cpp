#include "app/files/list_cells.h"
#include "base/json.h"
#include "cli/commands.h"
#include "cli/setting_flags.h"
#include "table/read_settings.h"

namespace sheaf::cli {
namespace {

const Settings& cells_settings() {
  static const Settings settings = [] {
    Settings chosen;
    for (const char* name : {"delimiter", "quote", "encoding"})
      chosen.push_back(require_setting(reading_settings(), name));
    return chosen;
  }();
  return settings;
}

void run_cells(Invocation& call) {
  const CellsRequest request{.path = call.arguments()[0],
                             .sheet = call.text("sheet").value_or(""),
                             .csv = parse_read_settings(given_settings(call), Audience::one_off).common.csv,
                             .as_json = call.json()};
  Console& console = call.console();
  console.findings(list_cells(request, [&](std::string_view lines) { console.data(lines); }, call.effort()));
}

}  // namespace

Command cells_command() {
  return {.name = "cells",
          .summary = "Show the raw cells of a file, before any header or typing rule.",
          .arguments = {"FILE", 1, 1},
          .flags = {{"sheet", "NAME", "Only this sheet, or those that a pattern with * matches."}},
          .settings = cells_settings,
          .uses_home = false,
          .example = "sheaf cells stock.xlsx --sheet Inventario",
          .run = run_cells};
}

}  // namespace sheaf::cli
