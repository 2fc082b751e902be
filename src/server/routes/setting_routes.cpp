#include "app/apply.h"
#include "app/views/form_declarations.h"
#include "server/routes/route_table.h"

namespace sheaf::server {
namespace {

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
  return {"Settings",
          {{"SettingValue", "{setting: string, value: string}"},
           {"ItemSetting",
            "{name: string, label: string,"
            " type: 'text'|'integer'|'boolean'|'choice'|'text_list'|'name_list'|'text_map'|'object_list'|'object',"
            " help: string, default: string, choices: string[], least?: integer, most?: integer, required: boolean,"
            " secret: boolean, guards_secret: boolean, source: boolean, shown: 'folded'|'always'|'apart',"
            " multiline: boolean, picks: 'nothing'|'columns'|'connections'|'datasources'|'places'|'sheets'|'tabs',"
            " options: {value: string, label: string}[], only_with?: SettingValue, taken_from?: SettingValue}"},
           {"Setting", "{...ItemSetting, items?: ItemSetting[]}"},
           {"Source", "{name: string, key: string, title: string, settings: Setting[], discovery: Setting[]}"},
           {"ConnectionType",
            "{name: string, title: string, summary: string,"
            " icon: 'plug'|'folder'|'library'|'sheet'|'server'|'cloud'|'database', reaches: string,"
            " for_administrators: boolean, sources: string[], settings: Setting[], destination_keys: string[],"
            " login_with?: SettingValue, guides: {title: string, steps: string[], note: string, only_with?: "
            "SettingValue}[]}"},
           {"Kind", "{name: string, title: string, settings: Setting[]}"},
           {"Settings",
            "{timezone: string, connection_types: ConnectionType[], sources: Source[], datasource: Setting[],"
            " reading: Setting[], destination: Setting[], upload: Setting[], discovery: Setting[], channel: Setting[],"
            " channel_types: Kind[], rules: Kind[]}"}},
          {{.method = "GET",
            .path = "/settings",
            .id = "listSettings",
            .summary = "The declaration of every setting, for forms.",
            .needs = "user",
            .reply = "Settings",
            .answer = [](Call& /*call*/) { return json_reply(form_declarations()); }},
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
