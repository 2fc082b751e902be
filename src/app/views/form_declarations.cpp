#include "app/views/form_declarations.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "app/connections/discover.h"
#include "app/jobs/uploads.h"
#include "app/notify/channels.h"
#include "base/text.h"
#include "connectors/connection.h"
#include "contract/rule.h"
#include "definition/declaration.h"
#include "definition/destinations.h"
#include "definition/source_types.h"
#include "outputs/notify/channel_type.h"
#include "schedule/cron.h"
#include "table/read_settings.h"

namespace sheaf {
namespace {

// "tenant_id" is labelled "Tenant ID".
std::string field_label(const Setting& setting) {
  constexpr std::pair<std::string_view, std::string_view> kSpellings[] = {
      {"id", "ID"}, {"url", "URL"}, {"sql", "SQL"}, {"sslmode", "SSL mode"}};
  if (!setting.form.label.empty()) return std::string(setting.form.label);
  std::vector<std::string> words = split(setting.name, '_');
  for (const auto& [word, spelling] : kSpellings) std::ranges::replace(words, word, spelling);
  std::string label = join(words, " ");
  label[0] = static_cast<char>(std::toupper(label[0]));
  return label;
}

void add_condition(Json& json, const char* key, const SettingValue& condition) {
  if (!condition.setting.empty()) json[key] = {{"setting", condition.setting}, {"value", condition.value}};
}

Json fields_json(const Settings& settings) {
  // Each is in the order of its enumeration.
  constexpr std::array kTypes = {"text",      "integer",  "boolean",     "choice", "text_list",
                                 "name_list", "text_map", "object_list", "object"};
  constexpr std::array kShown = {"folded", "always", "apart"};
  constexpr std::array kPicks = {"nothing", "columns", "connections", "datasources", "places", "sheets", "tabs"};
  Json list = Json::array();
  for (const Setting& setting : settings) {
    if (setting.local_path && setting.name.ends_with("_file")) continue;  // These are for the command line.
    const FormField& form = setting.form;
    Json& json = list.emplace_back(Json{{"name", setting.name},
                                        {"label", field_label(setting)},
                                        {"type", kTypes.at(std::to_underlying(setting.type))},
                                        {"help", form.help.empty() ? setting.help : form.help},
                                        {"default", setting.fallback},
                                        {"choices", setting.choices},
                                        {"required", setting.required},
                                        {"secret", setting.secret},
                                        {"guards_secret", setting.guards_secret},
                                        {"source", setting.source},
                                        {"shown", kShown.at(std::to_underlying(form.shown))},
                                        {"multiline", form.multiline},
                                        {"picks", kPicks.at(std::to_underlying(form.picks))},
                                        {"options", Json::array()}});
    if (setting.type == SettingType::integer) json.update({{"least", setting.least}, {"most", setting.most}});
    for (const auto& [value, label] : form.options) json["options"].push_back({{"value", value}, {"label", label}});
    add_condition(json, "only_with", form.only_with);
    add_condition(json, "taken_from", form.taken_from);
    if (form.items != nullptr) json["items"] = fields_json(form.items());
  }
  return list;
}

Json source_json(const SourceType& type) {
  const Settings settings = settings_of(type);
  Settings discovery = type.discover ? discovery_settings() : Settings();
  std::erase_if(discovery, [&](const Setting& one) {
    return find_setting(reading_settings(), one.name) != nullptr && find_setting(settings, one.name) == nullptr;
  });
  for (Setting& one : discovery) {
    // What a discovery needs depends on the source. How its tables are read seldom matters before they are found.
    one.required = one.name == "format";
    if (!one.required && find_setting(reading_settings(), one.name) != nullptr) one.form.shown = InForm::folded;
  }
  return {{"name", type.name},
          {"key", type.key()},
          {"title", type.label},
          {"settings", fields_json(settings)},
          {"discovery", fields_json(discovery)}};
}

Json connection_type_json(const ConnectionType& type) {
  Json json = {{"name", type.name},
               {"title", type.look.title},
               {"summary", type.summary},
               {"icon", type.look.icon},
               {"reaches", type.look.reaches},
               {"for_administrators", type.is_for_administrators},
               {"sources", Json::array()},
               {"settings", fields_json(type.settings)},
               {"destination_keys", destination_keys(type)},
               {"guides", Json::array()}};
  for (const SourceType* source : type.sources()) json["sources"].push_back(source->name);
  add_condition(json, "login_with", type.login_with);
  for (const SetupGuide& guide : type.look.guides) {
    json["guides"].push_back({{"title", guide.title}, {"steps", guide.steps}, {"note", guide.note}});
    add_condition(json["guides"].back(), "only_with", guide.only_with);
  }
  return json;
}

Json rule_kind_json(contract::Kind kind) {
  const std::string_view name = contract::kind_name(kind);
  const Settings& settings = contract::rule_settings(kind);
  const auto& titles = settings.front().form.options;
  const auto title = std::ranges::find(titles, name, &FormField::Option::value);
  return {{"name", name}, {"title", title == titles.end() ? name : title->label}, {"settings", fields_json(settings)}};
}

}  // namespace

Json form_declarations() {
  Json all = {{"timezone", schedule_timezone()},
              {"datasource", fields_json(datasource_settings())},
              {"reading", fields_json(reading_settings())},
              {"destination", fields_json(destination_settings())},
              {"upload", fields_json(upload_settings())},
              {"discovery", fields_json(discovery_settings())},
              {"channel", fields_json(channel_settings())}};
  for (const ConnectionType& type : connection_types()) all["connection_types"].push_back(connection_type_json(type));
  for (const SourceType* type : source_types()) all["sources"].push_back(source_json(*type));
  for (const contract::Kind kind : contract::all_kinds()) all["rules"].push_back(rule_kind_json(kind));
  for (const notify::ChannelType& type : notify::channel_types()) {
    all["channel_types"].push_back(
        {{"name", type.name}, {"title", type.title}, {"settings", fields_json(type.settings)}});
  }
  return all;
}

}  // namespace sheaf
