#include "definition/declaration.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "contract/declare.h"
#include "definition/destinations.h"
#include "definition/flow.h"
#include "definition/refresh_settings.h"
#include "schedule/cron.h"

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
       .choices = {"snapshot", "append_by_key", "append"},
       .affects = Affects::reading},
      {.name = "keys",
       .type = name_list,
       .help = "The columns by which append_by_key replaces rows, and by which diff finds changed cells.",
       .needs = Needs::nothing,
       .affects = Affects::reading,
       .form = {.picks = Picks::columns}},
      {.name = "keep_versions",
       .type = integer,
       .help = "How many versions are kept.",
       .fallback = "10",
       .least = 1,
       .most = 10'000,
       .needs = Needs::nothing,
       .affects = Affects::nothing},
      {.name = "schema_changes",
       .type = choice,
       .help = "When columns come, go or change type: publish and warn, or refuse until someone accepts the change.",
       .fallback = "evolve",
       .choices = {"evolve", "fail"},
       .needs = Needs::nothing,
       .affects = Affects::publishing},
      {.name = "missing_files",
       .type = choice,
       .help = "What to do when a combination of the variables has no file.",
       .fallback = "warn",
       .choices = {"warn", "fail"},
       .needs = Needs::file_list,
       .affects = Affects::reading},
      {.name = "lookback_seconds",
       .type = integer,
       .help = "Also read again the files modified this shortly before the last successful run.",
       .fallback = "0",
       .most = kSecondsInDay,
       .needs = Needs::file_list,
       .affects = Affects::reading},
      {.name = "settle_seconds",
       .type = integer,
       .help = "Leave files modified this recently for a later run, as they may still be being written. Unset, only "
               "files that look unfinished wait; 0 waits for none.",
       .most = kSecondsInDay,
       .needs = Needs::file_list,
       .affects = Affects::reading},
      contract::contract_setting(),
      {.name = "schedule",
       .help = "When a server should refresh it, as five cron fields in its APP__TIMEZONE.",
       .needs = Needs::polling,
       .affects = Affects::nothing,
       .form = {.shown = InForm::apart}},
      {.name = "notify",
       .type = name_list,
       .help = "The channels to tell when its health changes, or it loses a column.",
       .needs = Needs::nothing,
       .affects = Affects::nothing,
       .form = {.shown = InForm::apart}},
      destinations_setting(),
      {.name = "description",
       .help = "Free text about the table.",
       .needs = Needs::nothing,
       .affects = Affects::nothing},
      {.name = "column_descriptions",
       .type = text_map,
       .help = "Free text about each column, by its name.",
       .needs = Needs::nothing,
       .affects = Affects::nothing,
       .form = {.shown = InForm::apart}},
  };
}

// Those that no type of source owns. Each says in `needs` where it applies.
const Settings& shared_settings() {
  static const Settings all = [] {
    Settings settings = {
        {.name = "timezone",
         .help = "The IANA time zone in which placeholders are resolved.",
         .fallback = "UTC",
         .needs = Needs::connection,
         .affects = Affects::reading},
    };
    settings.append_range(reading_settings());
    settings.append_range(refreshing_settings());
    return settings;
  }();
  return all;
}

Setting connection_setting() {
  return {.name = "connection",
          .help = "The name of the connection to read through. Flows and uploads have none.",
          .source = true,
          .needs = Needs::connection,
          .affects = Affects::reading,
          .form = {.shown = InForm::always, .help = "The connection to read through.", .picks = Picks::connections}};
}

// A source without a connection is chosen by its own setting. A connection offers its own types, the first by default.
const SourceType& choose_source(Catalog& catalog, Datasource& datasource, const Json& settings) {
  const auto is_asked = [&](const SourceType* type) { return settings.value(type->key(), Json(false)) != false; };
  datasource.connection_id.clear();
  for (const SourceType* type : source_types()) {
    if (!type->has(Needs::connection) && is_asked(type)) return *type;
  }
  if (!settings.contains("connection")) {
    fail_usage("missing_setting", "the setting connection is missing.",
               "Name the connection to read through, or give sql to make a flow.");
  }
  const Connection connection = catalog.connection(settings["connection"].get<std::string>());
  require_readable(connection_type(connection.type), connection.name);
  datasource.connection_id = connection.id;
  const std::vector<const SourceType*> offered = connection_type(connection.type).sources();
  const auto asked = std::ranges::find_if(offered, is_asked);
  return asked == offered.end() ? *offered.front() : **asked;
}

void check_source_settings(const SourceType& type, const Json& settings, Micros now) {
  const Settings applying = settings_of(type);
  for (const auto& [name, value] : settings.items()) {
    // `upload: false` says what is so anyway.
    if (find_setting(applying, name) != nullptr || (value == false && !find_setting(shared_settings(), name))) continue;
    fail_setting(name, fmt::format("does not apply to {}.", type.words), "Remove it.");
  }
  if (!settings.contains(type.key())) {
    fail_usage("missing_setting", fmt::format("the setting {} is missing.", type.key()),
               std::string(type.settings.front().help));
  }
  if (type.check) type.check(settings, now);
}

void require_usable_keys(const RefreshSettings& settings) {
  if (settings.mode == Mode::append_by_key && settings.keys.empty()) {
    fail_usage("missing_setting", "the setting keys is missing, and mode append_by_key needs it.",
               "Name the columns that identify a row, or give keys: [_file] to have each file replace its own rows.");
  }
  if (!settings.type->has(Needs::cells)) return;  // SQL may give a column any name.
  const auto& origins = find_setting(reading_settings(), "origin_columns")->choices;
  for (const std::string& key : settings.keys) {
    if (key.empty()) fail_setting("keys", "holds an empty name.", "Name the columns that identify a row.");
    const bool is_parameter = ascii_lower(key).starts_with("_param_");
    if ((is_parameter || std::ranges::contains(origins, ascii_lower(key))) && !settings.is_origin_column(key)) {
      fail_setting(
          "keys", fmt::format("names {}, which this table does not get.", key),
          is_parameter ? "Each variable gives one column, _param_ and its name." : "Add it to origin_columns.");
    }
  }
}

// Rows that come from cells and rows that SQL makes have nothing in common, so a history cannot be carried across.
void refuse_kind_change(const Datasource& before, const Definition& after) {
  if (before.definition.has_sql() == after.has_sql()) return;
  throw Error(Failure::refused,
              make_error("source_changed",
                         fmt::format("{} {}.", in_quotes(before.name),
                                     before.definition.has_sql() ? "is a flow, and cannot do without sql"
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
                         "If you change it all the same, the history stays, and the next refresh reads "
                         "everything again. Or give the new source a datasource of its own.")
                  .with_fix("Change the source", {{"repoint", true}}, FixScope::request));
}

}  // namespace

const Settings& datasource_settings() {
  static const Settings all = [] {
    Settings settings = {connection_setting()};
    for (const SourceType* type : source_types()) settings.append_range(type->settings);
    settings.append_range(shared_settings());
    return settings;
  }();
  return all;
}

Settings settings_of(const SourceType& type) {
  Settings applying = datasource_settings();
  std::erase_if(applying, [&](const Setting& setting) {
    const bool is_shared = setting.name == "connection" || find_setting(shared_settings(), setting.name) != nullptr;
    return is_shared ? !type.takes(setting) : find_setting(type.settings, setting.name) == nullptr;
  });
  return applying;
}

Declaration declare_datasource(Home& home, const std::string& name, const Json& given,
                               const std::optional<Datasource>& existing, bool repoint) {
  Declaration declared{.datasource = existing.value_or(Datasource())};
  Datasource& datasource = declared.datasource;
  // A name that differs only by case is the same name, and its first spelling stays.
  if (fold_case(datasource.name) != fold_case(checked_name(name))) datasource.name = checked_name(name);
  Json settings = check_settings(datasource_settings(), given);
  if (existing) refuse_kind_change(*existing, parse_definition(settings));
  check_source_settings(choose_source(home.catalog(), datasource, settings), settings, home.clock().now());
  settings.erase("connection");
  datasource.define(std::move(settings));
  declare_flow_inputs(home.catalog(), datasource);
  require_usable_keys(parse_refresh_settings(datasource));
  declare_destinations(home.catalog(), datasource, home.clock().now());
  if (existing && !repoint) refuse_source_change(*existing, datasource);
  declared.changed = !existing || existing->name != datasource.name || existing->settings != datasource.settings ||
                     existing->connection_id != datasource.connection_id;
  if (datasource.settings.contains("schedule")) Cron{datasource.definition.schedule};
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
