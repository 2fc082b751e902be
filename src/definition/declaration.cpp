#include "definition/declaration.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "contract/declare.h"
#include "schedule/cron.h"
#include "definition/destinations.h"
#include "definition/flow.h"
#include "definition/refresh_settings.h"
#include "local_sources/upload_source.h"
#include "connectors/google/google_sheets.h"
#include "connectors/files/path_template.h"

namespace sheaf {
namespace {

constexpr std::int64_t kSecondsInDay = 86'400;

Settings refreshing_settings() {
  using enum SettingType;
  return {
      {.name = "mode",
       .type = choice,
       .help = "The table holds the files that match now, or keeps old rows and replaces them by key, or only grows.",
       .fallback = "snapshot",
       .choices = {"snapshot", "append_by_key", "append"}},
      {.name = "keys",
       .type = name_list,
       .help = "The columns by which append_by_key replaces rows, and by which diff finds changed cells."},
      {.name = "keep_versions",
       .type = integer,
       .help = "How many versions are kept.",
       .fallback = "10",
       .least = 1,
       .most = 10'000},
      {.name = "schema_changes",
       .type = choice,
       .help = "When columns come, go or change type: publish and warn, or refuse until refresh --accept.",
       .fallback = "evolve",
       .choices = {"evolve", "fail"}},
      {.name = "missing_files",
       .type = choice,
       .help = "What to do when a combination of the variables has no file.",
       .fallback = "warn",
       .choices = {"warn", "fail"}},
      {.name = "lookback_seconds",
       .type = integer,
       .help = "Also read again the files modified this shortly before the last successful run.",
       .fallback = "0",
       .most = kSecondsInDay},
      {.name = "settle_seconds",
       .type = integer,
       .help = "Leave files modified this recently for a later run, as they may still be being written. Unset, only "
               "files that look unfinished wait; 0 waits for none.",
       .most = kSecondsInDay},
      contract::contract_setting(),
      {.name = "schedule", .help = "When a server should refresh it, as five cron fields in its APP__TIMEZONE."},
      {.name = "notify",
       .type = name_list,
       .help = "The channels to tell when its health changes, or it loses a column."},
      destinations_setting(),
      {.name = "description", .help = "Free text about the table."},
      {.name = "column_descriptions", .type = text_map, .help = "Free text about each column, by its name."},
  };
}

Settings gather_datasource_settings() {
  constexpr std::string_view kSource[] = {"connection", "path", "format", "sheet", "spreadsheet", "tab", "range"};
  Settings all = {
      {.name = "connection", .help = "The name of the connection to read through. Flows and uploads have none."},
      {.name = "upload",
       .type = SettingType::boolean,
       .help = "It reads the last file that was sent to it. `sheaf upload` sets this."}};
  for (const Settings& group :
       {flow_settings(), path_settings(), spreadsheet_settings(), reading_settings(), refreshing_settings()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  for (Setting& setting : all) {
    setting.source = std::ranges::contains(kSource, setting.name);
    // Which are needed depends on the connection's type, and on whether there is one.
    setting.required = false;
  }
  return all;
}

void check_kind_of_source(const Json& settings, const Connection& connection, Micros now) {
  require_readable(connection_type(connection.type), connection.name);
  const bool is_google = connection.type == kGoogleSheetsType;
  const std::vector<std::string> misplaced =
      is_google ? std::vector<std::string>{"path",          "variables",     "initial_last_refresh",
                                           "format",        "sheet",         "exclude",
                                           "overrides",     "missing_files", "lookback_seconds",
                                           "settle_seconds"}
                : std::vector<std::string>{"spreadsheet", "tab"};
  for (const std::string& name : misplaced) {
    if (!settings.contains(name)) continue;
    fail_setting(name,
                 fmt::format("does not apply to the {} connection {}.", connection.type, in_quotes(connection.name)),
                 is_google ? "Remove it. A Google Sheet is chosen by spreadsheet and tab."
                           : "Remove it. Files are chosen by path, and their sheet by sheet.");
  }
  const std::string needed = is_google ? "spreadsheet" : "path";
  if (!settings.contains(needed)) {
    fail_usage("missing_setting", fmt::format("the setting {} is missing.", needed),
               std::string(require_setting(datasource_settings(), needed).help));
  }
  if (is_google) {
    parse_spreadsheet_link(settings[needed].get<std::string>());
  } else {
    check_path(settings, now);
  }
}

void require_usable_keys(const RefreshSettings& settings) {
  if (settings.mode == Mode::append_by_key && settings.keys.empty()) {
    fail_usage("missing_setting", "the setting keys is missing, and mode append_by_key needs it.",
               "Name the columns that identify a row, or give keys: [_file] to have each file replace its own rows.");
  }
  constexpr std::string_view kOrigins[] = {"_file", "_file_modified_at", "_file_name", "_file_id", "_sheet", "_row"};
  for (const std::string& key : settings.keys) {
    if (key.empty()) fail_setting("keys", "holds an empty name.", "Name the columns that identify a row.");
    const bool is_parameter = ascii_lower(key).starts_with("_param_");
    if ((is_parameter || std::ranges::contains(kOrigins, ascii_lower(key))) && !settings.is_origin_column(key)) {
      fail_setting(
          "keys", fmt::format("names {}, which this table does not get.", key),
          is_parameter ? "Each variable gives one column, _param_ and its name." : "Add it to origin_columns.");
    }
  }
}

void declare_flow(Catalog& catalog, Datasource& flow) {
  constexpr std::string_view kOfFiles[] = {"connection", "mode", "missing_files", "lookback_seconds", "settle_seconds"};
  for (const auto& [name, value] : flow.settings.items()) {
    const bool is_of_reading = find_setting(path_settings(), name) || find_setting(spreadsheet_settings(), name) ||
                               (find_setting(reading_settings(), name) && name != "accept_findings");
    if (!is_of_reading && !std::ranges::contains(kOfFiles, name)) continue;
    fail_setting(name, "does not apply to a flow, which reads no files.",
                 "Remove it. A flow's rows, columns and types are those that its sql gives.");
  }
  declare_flow_inputs(catalog, flow);
}

void declare_upload(Datasource& upload) {
  for (const auto& [name, value] : upload.settings.items()) {
    if (!applies_to_upload(name))
      fail_setting(name, "does not apply to an upload, which reads the one file that it is sent.", "Remove it.");
  }
  upload.connection_id.clear();
  require_usable_keys(parse_refresh_settings(upload));
}

void declare_import(Home& home, Datasource& datasource) {
  if (!datasource.settings.contains("connection")) {
    fail_usage("missing_setting", "the setting connection is missing.",
               "Name the connection to read through, or give sql to make a flow.");
  }
  if (datasource.settings.contains("inputs")) fail_setting("inputs", "applies only to a flow.", "Remove it.");
  const Connection connection = home.catalog().connection(datasource.settings["connection"].get<std::string>());
  datasource.connection_id = connection.id;
  datasource.settings.erase("connection");
  check_kind_of_source(datasource.settings, connection, home.clock().now());
  require_usable_keys(parse_refresh_settings(datasource));
}

// Their manifests have nothing in common, so not even --repoint can carry a history across.
void refuse_kind_change(const Datasource& before, const Datasource& after) {
  if (is_flow(before) == is_flow(after)) return;
  throw Error(Failure::refused, make_error("source_changed",
                                           fmt::format("{} {}.", in_quotes(before.name),
                                                       is_flow(before) ? "is a flow, and cannot do without sql"
                                                                       : "is imported, and cannot become a flow"),
                                           "Give the new one another name, or remove this one first."));
}

void refuse_source_change(const Datasource& before, const Datasource& after) {
  std::vector<std::string> changed;
  if (before.connection_id != after.connection_id) changed.emplace_back("connection");
  for (const Setting& setting : datasource_settings()) {
    if (setting.source && source_value(before.settings, setting) != source_value(after.settings, setting)) {
      changed.emplace_back(setting.name);
    }
  }
  if (changed.empty()) return;
  throw Error(Failure::refused,
              make_error("source_changed",
                         fmt::format("this would change the {} of {}, and a datasource's source is fixed.",
                                     list_some(changed, changed.size()), in_quotes(before.name)),
                         "Add --repoint to change it all the same: the history stays, and the next refresh reads "
                         "everything again. Or give the new source a datasource of its own."));
}

}  // namespace

const Settings& datasource_settings() {
  static const Settings all = gather_datasource_settings();
  return all;
}

Declaration declare_datasource(Home& home, const std::string& name, const Json& given,
                               const std::optional<Datasource>& existing, bool repoint) {
  Declaration declared{.datasource = existing.value_or(Datasource())};
  Datasource& datasource = declared.datasource;
  // A name that differs only by case is the same name, and its first spelling stays.
  if (fold_case(datasource.name) != fold_case(checked_name(name))) datasource.name = checked_name(name);
  datasource.settings = check_settings(datasource_settings(), given);
  if (existing) refuse_kind_change(*existing, datasource);
  if (is_upload(datasource)) {
    declare_upload(datasource);
  } else if (is_flow(datasource)) {
    declare_flow(home.catalog(), datasource);
  } else {
    declare_import(home, datasource);
  }
  declare_destinations(home.catalog(), datasource, home.clock().now());
  if (existing && !repoint) refuse_source_change(*existing, datasource);
  declared.changed = !existing || existing->name != datasource.name || existing->settings != datasource.settings ||
                     existing->connection_id != datasource.connection_id;
  if (datasource.settings.contains("schedule")) Cron(datasource.settings["schedule"].get<std::string>());
  return declared;
}

Json declared_settings(Home& home, const Datasource& datasource) {
  Json settings = Json::object();
  if (!datasource.connection_id.empty())
    settings["connection"] = home.catalog().connection_by_id(datasource.connection_id).name;
  settings.update(datasource.settings);
  name_flow_inputs(home.catalog(), settings);
  contract::name_inputs(home.catalog(), datasource, settings);
  name_destination_connections(home.catalog(), settings);
  return settings;
}

}  // namespace sheaf
