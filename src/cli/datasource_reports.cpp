#include "cli/datasource_reports.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/datasources/authors.h"
#include "app/table_text.h"
#include "app/yaml.h"
#include "base/shell_word.h"
#include "base/text.h"
#include "cli/listing.h"
#include "cli/run_reports.h"
#include "cli/setting_flags.h"
#include "cli/table_output.h"
#include "cli/wording.h"
#include "definition/source_types.h"
#include "schedule/cron.h"

namespace sheaf::cli {
namespace {

std::string health_words(const Health& health) {
  if (health.state == Health::State::warning) return count_of(std::ssize(health.warnings), "warning");
  std::string words = health_name(health.state);
  std::ranges::replace(words, '_', ' ');
  return words;
}

void print_table(Console& console, const TableFile& table, const Json& descriptions) {
  Grid columns{.rows = {{"column", "type", descriptions.empty() ? "" : "description"}}};
  for (const Column& column : table.columns()) {
    columns.rows.push_back({column.name, type_name(column.type), descriptions.value(column.name, "")});
  }
  console.print("");
  console.print_grid(std::move(columns));
  console.print("");
  write_aligned(table, glimpse(console, kFirstRows), [&](std::string_view lines) { console.formatted_data(lines); });
}

void print_schedule(Console& console, const ScheduleState& schedule) {
  if (schedule.switched_off) return console.findings({*schedule.switched_off});
  if (schedule.waiting) return console.findings({*schedule.waiting});
  console.print(schedule.paused ? "Its schedule is paused by a rollback, until a refresh by hand."
                                : fmt::format("Its schedule fires next at {}.",
                                              format_in_zone(schedule.next.front(), schedule.timezone)));
}

void print_state(const Invocation& call, const DatasourceState& state) {
  Console& console = call.console();
  if (state.version) {
    console.print(fmt::format("Version {} has {}, and was made at {}.", state.version->number,
                              count_of(state.version->rows, "row"), to_the_second(state.version->created_at)));
  } else {
    console.print(fmt::format("It has no table yet: run `sheaf refresh {}`.", shell_word(state.datasource.name)));
  }

  const Findings problems = state.health.problems();
  console.print(fmt::format("Health: {}.", health_words(state.health)));
  console.findings(problems, state.datasource.name);
  if (!state.last_run) return;
  console.print(fmt::format("Last run: {}, started at {}.", status_name(state.last_run->status),
                            to_the_second(state.last_run->started_at)));
  Run run = *state.last_run;
  const auto is_shown_above = [&](const Finding& finding) { return std::ranges::contains(problems, finding); };
  std::erase_if(run.findings, is_shown_above);
  for (Delivery& delivery : run.deliveries) std::erase_if(delivery.findings, is_shown_above);
  console.findings(run.findings, state.datasource.name);
  print_deliveries(call, run);
  if (run.known_findings == 0) return;
  console.print(fmt::format("It also had {} known from earlier runs; `sheaf check {}` shows all.",
                            count_of(run.known_findings, "finding"), shell_word(state.datasource.name)));
}

void print_some(Console& console, const std::string& heading, const std::vector<std::string>& items) {
  constexpr std::size_t kShown = 20;
  if (items.empty()) return;
  console.print(heading);
  for (std::size_t i = 0; i < std::min(items.size(), kShown); ++i) console.print("  " + printable(items[i]));
  if (items.size() > kShown) console.print(fmt::format("  and {} more", items.size() - kShown));
}

}  // namespace

void print_datasources(const Invocation& call, const std::vector<DatasourceState>& states) {
  const auto row = [](const DatasourceState& state) {
    const auto& refreshed = state.datasource.last_refresh;
    return std::vector<std::string>{
        state.datasource.name,
        state.declaration.value("connection", fmt::format("({})", source_type_of(state.datasource).kind)),
        health_words(state.health),
        state.last_run ? status_name(state.last_run->status) : "none",
        state.version ? std::to_string(state.version->number) : "",
        state.version ? with_thousands(state.version->rows) : "",
        refreshed ? to_the_second(*refreshed) : ""};
  };
  print_listing(call, states, {"name", "connection", "health", "last run", "version", "rows", "last refresh"}, row,
                "There are no datasources yet. Make one with `sheaf datasource add` or `sheaf apply`.",
                {false, false, false, false, true, true});
}

void print_datasource(const Invocation& call, const DatasourceState& state, const TableFile* table) {
  Console& console = call.console();
  if (call.json()) {
    Json report = state;
    report["schedule"] = state.schedule ? Json(*state.schedule) : Json();
    report["settings"] = state.declaration;
    report["settings"].erase("name");
    report["problems"] = state.health.problems();
    report["findings"] = state.last_run ? state.last_run->findings : Findings();
    report["known_findings"] = state.last_run ? state.last_run->known_findings : 0;
    if (state.last_run && !state.last_run->deliveries.empty()) report["deliveries"] = state.last_run->deliveries;
    return console.print(with_first_rows(std::move(report), table));
  }
  console.print(yaml_text(state.declaration) + "\n");
  if (has_unattended_work(state.datasource)) {
    console.print(state.author ? fmt::format("Its author is {}, whose rights it acts with.", in_quotes(*state.author))
                               : "Its author has been removed. Take it over with `sheaf datasource edit --take-over`.");
  }
  if (state.schedule) print_schedule(console, *state.schedule);
  print_state(call, state);
  if (table != nullptr) print_table(console, *table, state.declaration.value("column_descriptions", Json::object()));
}

void print_preview(const Invocation& call, const std::string& name, const Preview& preview) {
  Console& console = call.console();
  if (call.json()) return console.print(preview_text(name, preview));
  if (preview.expansions.size() > 1) print_some(console, "The path stands for:", preview.expansions);
  std::vector<std::string> paths;
  paths.reserve(preview.files.size());
  for (const Item& file : preview.files) paths.push_back(file.path);
  print_some(console, count_of(std::ssize(paths), "file") + ":", paths);
  std::vector<std::string> sheets;
  sheets.reserve(preview.sheets.size());
  for (const SheetInfo& sheet : preview.sheets) sheets.push_back(sheet.name + (sheet.hidden ? " (hidden)" : ""));
  print_some(console, paths.empty() ? "Tabs:" : "Sheets of the first file:", sheets);
  if (preview.table) print_table(console, *preview.table, Json::object());
  console.findings(preview.findings);
  for (const auto& [setting, value] : preview.proved.items()) {
    console.note(fmt::format("These files prove --{} {}. Give it, for later files that prove nothing.",
                             flag_name(setting), shell_word(value)));
  }
  console.note(preview.table ? "This is a sample: a refresh reads every row of every file, and can find other types. "
                               "Nothing was saved."
                             : "Nothing was saved.");
}

}  // namespace sheaf::cli
