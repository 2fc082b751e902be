#include <array>
#include <utility>

#include "app/apply.h"
#include "app/connections/discover.h"
#include "app/jobs/uploads.h"
#include "app/notify/channels.h"
#include "connectors/connection.h"
#include "contract/rule.h"
#include "definition/declaration.h"
#include "definition/destinations.h"
#include "schedule/cron.h"
#include "server/routes/route_table.h"
#include "table/read_settings.h"

namespace sheaf::server {
namespace {

Json settings_json(const Settings& settings) {
  // In the order of SettingType.
  constexpr std::array kTypes = {"text",      "integer",  "boolean",     "choice", "text_list",
                                 "name_list", "text_map", "object_list", "object"};
  Json list = Json::array();
  for (const Setting& setting : settings) {
    if (setting.local_path && setting.name.ends_with("_file")) continue;  // These are for the command line.
    Json& json = list.emplace_back(Json{{"name", setting.name},
                                        {"type", kTypes.at(std::to_underlying(setting.type))},
                                        {"help", setting.help},
                                        {"default", setting.fallback},
                                        {"choices", setting.choices},
                                        {"required", setting.required},
                                        {"secret", setting.secret},
                                        {"guards_secret", setting.guards_secret},
                                        {"source", setting.source}});
    if (setting.type == SettingType::integer) json.update({{"least", setting.least}, {"most", setting.most}});
  }
  return list;
}

Reply answer_settings(Call& /*call*/) {
  Json types = Json::array();
  for (const ConnectionType& type : connection_types()) {
    types.push_back({{"name", type.name},
                     {"summary", type.summary},
                     {"settings", settings_json(type.settings)},
                     {"destination_keys", destination_keys(type)}});
  }
  Json rules = Json::array();
  for (const contract::Kind kind : contract::all_kinds()) {
    rules.push_back({{"name", contract::kind_name(kind)}, {"settings", settings_json(contract::rule_settings(kind))}});
  }
  return json_reply({{"timezone", schedule_timezone()},
                     {"connection_types", types},
                     {"datasource", settings_json(datasource_settings())},
                     {"reading", settings_json(reading_settings())},
                     {"destination", settings_json(destination_settings())},
                     {"upload", settings_json(upload_settings())},
                     {"discovery", settings_json(discovery_settings())},
                     {"channel", settings_json(channel_settings())},
                     {"rules", rules}});
}

Reply answer_apply(Call& call) {
  const ApplyRequest request{.text = call.body["text"],
                             .file = "text",
                             .folder = "/",
                             .dry_run = call.body.value("dry_run", false),
                             .repoint = call.body.value("repoint", false)};
  return json_reply({{"changes", apply_declarations(call.context(), request)}});
}

}  // namespace

RouteSet setting_routes() {
  return {
      "Settings",
      {{"Setting",
        "{name: string, type: 'text'|'integer'|'boolean'|'choice'|'text_list'|'name_list'|'text_map'|'object_list'"
        "|'object',"
        " help: string, default: string, choices: string[], least?: integer, most?: integer, required: boolean,"
        " secret: boolean, guards_secret: boolean, source: boolean}"},
       {"Settings",
        "{timezone: string, connection_types: {name: string, summary: string, settings: Setting[],"
        " destination_keys: string[]}[],"
        " datasource: Setting[], reading: Setting[], destination: Setting[], upload: Setting[], discovery: Setting[],"
        " channel: Setting[], rules: {name: string, settings: Setting[]}[]}"}},
      {{.method = "GET",
        .path = "/settings",
        .id = "listSettings",
        .summary = "The declaration of every setting, for forms.",
        .needs = "user",
        .reply = "Settings",
        .answer = answer_settings},
       {.method = "GET",
        .path = "/declarations",
        .id = "dumpDeclarations",
        .summary = "The connections and datasources that the user may see, without secrets.",
        .needs = "user",
        .reply = "{connections: object[], datasources: object[]}",
        .answer = [](Call& call) { return json_reply(dump_declarations(call.context())); }},
       {.method = "POST",
        .path = "/declarations",
        .id = "applyDeclarations",
        .summary = "Create or update all that a YAML or JSON text declares, or nothing.",
        .needs = "EDIT CONNECT",
        .body = "{text: string, dry_run?: boolean, repoint?: boolean}",
        .reply = "{changes: Change[]}",
        .example = R"({"text": "datasources: [{name: Sales/returns, connection: Sales/inbox, path: orders.csv}]"})",
        .answer = answer_apply}}};
}

}  // namespace sheaf::server
