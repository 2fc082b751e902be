// The reference page docs/reference/settings.md is this command's output.
#include <fmt/format.h>

#include "app/notify/channels.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/setting_flags.h"
#include "connectors/connection.h"
#include "definition/declaration.h"
#include "definition/destinations.h"
#include "table/read_settings.h"

namespace sheaf::cli {
namespace {

constexpr std::string_view kSettingsIntroduction = R"(# Settings

A setting has one name: `date_order` in YAML and JSON, `--date-order` as a flag. Every connection and datasource also
has a `name`. `sheaf settings > docs/reference/settings.md` writes this page from the program's own declarations.)";

struct SettingsSection {
  std::string title;
  std::string summary;
  Settings settings;
};

std::vector<SettingsSection> settings_sections() {
  std::vector<SettingsSection> sections;
  for (const ConnectionType& type : connection_types()) {
    sections.push_back({fmt::format("Connections of type `{}`", type.name), std::string(type.summary), type.settings});
  }
  Settings others = datasource_settings();
  std::erase_if(others,
                [](const Setting& setting) { return find_setting(reading_settings(), setting.name) != nullptr; });
  sections.push_back({"Datasources", "A datasource takes the reading settings too.", std::move(others)});
  sections.push_back(
      {"Destinations", "The keys of each item in a datasource's `destinations`.", destination_settings()});
  sections.push_back({"Channels", "Where [notifications](schedules.md#notifications) go.", channel_settings()});
  sections.push_back({"Reading", "These apply to datasources and to `sheaf read`.", reading_settings()});
  return sections;
}

const char* kind_of_value(const Setting& setting) {
  switch (setting.type) {
    case SettingType::integer: return "number";
    case SettingType::boolean: return "boolean";
    case SettingType::choice: return "choice";
    case SettingType::text: return setting.secret ? "secret" : setting.local_path ? "local path" : "text";
    case SettingType::object:
    case SettingType::text_map: return "map";
    default: return "list";
  }
}

std::string full_meaning(const Setting& setting) {
  std::string meaning = setting_help(setting);
  if (setting.required) meaning += " Required.";
  if (setting.source) meaning += " Changes only with --repoint.";
  if (setting.guards_secret) meaning += " Changing it needs the secret again.";
  return meaning;
}

std::string markdown_cell(std::string_view text) {
  std::string cell;
  for (const char c : text) {
    if (c == '|' || c == '*' || c == '<') cell += '\\';
    cell += c;
  }
  return cell;
}

void run_settings(Invocation& call) {
  Console& console = call.console();
  if (!call.json()) console.print(kSettingsIntroduction);
  for (const auto& [title, summary, settings] : settings_sections()) {
    if (!call.json())
      console.print(fmt::format("\n## {}\n\n{}\n\n| Setting | Value | Meaning |\n|---|---|---|", title, summary));
    for (const Setting& setting : settings) {
      const std::string meaning = full_meaning(setting);
      if (call.json()) {
        console.print_json(
            {{"section", title}, {"name", setting.name}, {"value", kind_of_value(setting)}, {"help", meaning}});
      } else {
        console.print(fmt::format("| `{}` | {} | {} |", setting.name, kind_of_value(setting), markdown_cell(meaning)));
      }
    }
  }
}

}  // namespace

Command settings_command() {
  return {.name = "settings",
          .summary = "Print the reference of all settings, in Markdown.",
          .uses_home = false,
          .example = "sheaf settings | grep date_order",
          .run = run_settings};
}

}  // namespace sheaf::cli
