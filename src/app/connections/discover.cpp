#include "app/connections/discover.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "app/datasources/datasources.h"
#include "app/permissions.h"
#include "app/table_text.h"
#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "connectors/survey.h"
#include "definition/declaration.h"
#include "definition/refresh_settings.h"
#include "store/manifest.h"
#include "store/open_connection.h"
#include "store/snapshots.h"

namespace sheaf {
namespace {

// A suffix comes from the table's own source, so it is the same whatever else is found, and in whatever order.
void settle_names(const Context& context, const Survey& survey, const std::string& connection,
                  std::vector<FoundTable>& tables) {
  const std::string folder = survey.option("into").empty() ? "" : checked_name(survey.option("into")) + "/";
  std::map<std::string, int> claims;
  for (const Datasource& datasource : visible_datasources(context)) ++claims[fold_case(datasource.name)];
  for (FoundTable& table : tables) {
    table.name = table.known != nullptr ? table.known->name : folder + table.name;
    if (table.known == nullptr) ++claims[fold_case(table.name)];
  }
  for (FoundTable& table : tables) {
    if (table.known != nullptr || claims[fold_case(table.name)] == 1) continue;
    Digest source;
    source.add(connection).add(json_line(table.source)).add(survey.option("range"));
    table.name += "_" + source.hex().substr(0, 8);
  }
  std::ranges::sort(tables, path_less, &FoundTable::name);
}

std::vector<std::string> columns_not_in(const Version& version, const std::vector<Column>& sampled) {
  std::set<std::string> had;
  for (const Column& column : version.columns) had.insert(fold_case(column.name));
  std::vector<std::string> names;
  for (const Column& column : sampled) {
    if (!had.contains(fold_case(column.name))) names.push_back(column.name);
  }
  return names;
}

std::string last_source_id(const Home& home, const Datasource& datasource, const std::stop_token& stop) {
  if (datasource.version == 0) return "";
  const Manifest manifest = read_manifest(stored_file(home, datasource, datasource.manifest, stop));
  return manifest.source == parse_refresh_settings(datasource).source ? manifest.last_id() : "";
}

Proposal propose(const Context& context, const Survey& survey, const std::string& connection, const FoundTable& table) {
  Json settings = {{"connection", connection}};
  settings.update(survey.settings_of(table));
  const Declaration declared = declare_datasource(context.home(), table.name, settings, std::nullopt, false);
  Proposal proposal{.declaration = datasource_declaration(context, declared.datasource),
                    .files = table.files,
                    .columns = table.columns};
  if (table.known == nullptr) return proposal;
  if (const auto known = context.catalog().find_datasource(table.known->name); known && known->version > 0) {
    proposal.new_columns = columns_not_in(History(context.catalog(), *known).version(), table.columns);
  }
  proposal.state = proposal.new_columns.empty() ? Proposal::State::known : Proposal::State::changed;
  return proposal;
}

}  // namespace

const Settings& discovery_settings() {
  static const Settings settings = [] {
    Settings all = {
        {.name = "path",
         .help = "The folder to look in; for Google Sheets, one spreadsheet's link.",
         .fallback = "all that the connection reaches",
         .form = {.shown = InForm::always}},
        {.name = "pattern",
         .help = "Take only the files, or spreadsheets, whose whole name matches it. It may hold * and ?.",
         .fallback = "*",
         .form = {.shown = InForm::always}},
        {.name = "sample_files",
         .type = SettingType::integer,
         .help = "How many of a table's files are read for its columns, the newest first.",
         .fallback = "5",
         .least = 1,
         .most = 50},
        {.name = "sample_rows",
         .type = SettingType::integer,
         .help = "How many rows of each are read.",
         .fallback = "10000",
         .least = 1,
         .most = 100'000},
        {.name = "into",
         .help = "The folder of Sheaf for new datasources, such as Sales/Tables.",
         .fallback = "the top",
         .form = {.shown = InForm::apart}},
    };
    all.append_range(reading_settings());
    Setting& format = *std::ranges::find(all, "format", &Setting::name);
    format = {.name = "format",
              .type = SettingType::choice,
              .help = "Look for folders of text files, or for the sheets of workbooks. Not for Google Sheets.",
              .choices = {"csv", "tsv", "excel"},
              .form = {.shown = InForm::always,
                       .label = "Look for",
                       .help = "Each becomes one table.",
                       .options = {{"excel", "The sheets of workbooks"},
                                   {"csv", "Folders of CSV files"},
                                   {"tsv", "Folders of TSV files"}}}};
    return all;
  }();
  return settings;
}

void to_json(Json& json, const Proposal& proposal) {
  constexpr const char* kStates[] = {"new", "known", "changed"};
  json = {{"name", proposal.name()},
          {"state", kStates[std::to_underlying(proposal.state)]},
          {"files", proposal.files},
          {"columns", columns_json(proposal.columns)},
          {"new_columns", proposal.new_columns},
          {"datasource", proposal.declaration}};
}

void to_json(Json& json, const Discovery& discovery) {
  json = {{"connection", discovery.connection},
          {"tables", discovery.tables},
          {"stale", discovery.stale},
          {"findings", discovery.findings}};
}

Discovery discover(const Context& context, const DiscoveryRequest& request, const Effort& effort) {
  const Connection connection = permitted_connection(context, request.connection);
  // Like a run, it sits out throttling: it may make thousands of requests.
  const OpenConnection open(context.home(), connection, false);
  require_readable(open.type(), connection.name);
  std::vector<ExistingTable> existing;
  for (const Datasource& one : visible_datasources(context)) {
    if (one.connection_id != connection.id) continue;
    existing.push_back({one.name, one.settings, [&, one] { return last_source_id(context.home(), one, effort.stop); }});
  }
  const SourceType& type = *open.type().sources().front();
  const Survey survey(type, check_settings(discovery_settings(), request.settings), std::move(existing),
                      request.progress);
  survey.reading_of({.source = Json::object()});  // Refuses bad reading settings before any request is made.
  Found found = type.discover(survey, open.access(), effort.stop);
  if (found.tables.empty()) found.findings.push_back(make_warning("no_tables", "no table was found.", found.advice));
  settle_names(context, survey, connection.name, found.tables);

  Discovery discovery{connection.name, {}, std::move(found.stale), std::move(found.findings)};
  for (const FoundTable& table : found.tables) {
    try {
      discovery.tables.push_back(propose(context, survey, connection.name, table));
    } catch (const Error& error) {  // A name in the store can be one that no setting takes.
      if (error.failure() != Failure::usage) throw;
      discovery.findings.push_back(make_warning(
          "file_unreadable", fmt::format("no datasource can be made for {}: {}", in_quotes(table.name), error.what()),
          error.findings().front().remedy));
    }
  }
  std::ranges::sort(discovery.stale, path_less);
  for (const std::string& name : discovery.stale) {
    discovery.findings.push_back(make_warning("stale_table",
                                              fmt::format("the table that {} reads is gone or empty.", in_quotes(name)),
                                              "It keeps its last rows. Put the source back, or remove the datasource.")
                                     .with_fix(action_fix("Remove it", "datasource remove", name)));
  }
  return discovery;
}

std::vector<Change> apply_discovery(const Context& context, const Discovery& discovery) {
  auto transaction = context.catalog().begin();
  std::vector<Change> changes;
  for (const Proposal& table : discovery.tables) {
    Json settings = table.declaration;
    settings.erase("name");
    changes.push_back(table.state == Proposal::State::fresh
                          ? add_datasource(context, table.name(), settings)
                          : save_datasource(context, table.name(), settings,
                                            permitted_datasource(context, table.name(), Capability::edit), false));
  }
  transaction.commit();
  return changes;
}

}  // namespace sheaf
