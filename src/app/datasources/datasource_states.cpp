#include <map>
#include <utility>

#include "app/datasources/datasources.h"
#include "app/datasources/hidden_inputs.h"
#include "app/permissions.h"
#include "base/file.h"
#include "base/text.h"
#include "contract/rule.h"
#include "store/accounts/accounts.h"
#include "store/snapshots.h"

namespace sheaf {
namespace {

std::vector<DatasourceState> datasource_states(const Context& context, std::vector<Datasource> datasources,
                                               int firings) {
  std::vector<std::string> ids;
  ids.reserve(datasources.size());
  for (const Datasource& datasource : datasources) ids.push_back(datasource.id);
  std::map<std::string, Version> versions = current_versions(context.catalog(), ids);
  std::map<std::string, Run> runs = last_runs(context.catalog(), ids);
  std::map<std::string, std::string> connections;
  for (NameAndId& one : context.catalog().connection_names()) connections[one.id] = std::move(one.name);
  std::map<std::string, std::string> users = {{std::string(kCommandLine), kCommandLineName}};
  for (User& user : Accounts(context.catalog().database()).users()) users[user.id] = std::move(user.name);
  const Abilities abilities(context);

  for (const Datasource& datasource : datasources) {
    const auto run = runs.find(datasource.id);
    if (run == runs.end() || run->second.status != RunStatus::running) continue;
    mark_dead_runs(context.home(), datasource);
    for (Run& last : History(context.catalog(), datasource).runs(1)) run->second = std::move(last);
  }
  std::map<std::string, Health> health = health_of(context.home(), datasources);
  std::map<std::string, ScheduleState> schedules = schedule_states(context.home(), datasources, firings);

  std::vector<DatasourceState> states(datasources.size());
  for (std::size_t index = 0; index < states.size(); ++index) {
    DatasourceState& state = states[index];
    const Datasource& datasource = state.datasource = std::move(datasources[index]);
    state.declaration["name"] = datasource.name;
    if (!datasource.connection_id.empty()) state.declaration["connection"] = connections[datasource.connection_id];
    if (auto version = versions.extract(datasource.id)) state.version = std::move(version.mapped());
    if (auto run = runs.extract(datasource.id)) state.last_run = std::move(run.mapped());
    state.health = std::move(health[datasource.id]);
    if (auto schedule = schedules.extract(datasource.id)) state.schedule = std::move(schedule.mapped());
    state.overdue = contract::overdue(datasource, context.home().clock().now());
    if (users.contains(datasource.author_id)) state.author = users[datasource.author_id];
    state.can = abilities.of(datasource);
  }
  return states;
}

}  // namespace

void to_json(Json& json, const DatasourceState& state) {
  const std::optional<Micros>& last_refresh = state.datasource.last_refresh;
  // An object that grows copies what it holds, and callers add to this one.
  (json = Json::object()).get_ref<Json::object_t&>().reserve(24);
  json["name"] = state.datasource.name;
  json["connection"] = state.declaration.value("connection", Json());
  json["status"] = state.last_run ? status_name(state.last_run->status) : "new";
  json["health"] = health_name(state.health.state);
  json["warnings"] = state.health.warnings.size();
  json["version"] = state.version ? Json(state.version->number) : Json();
  json["rows"] = state.version ? Json(state.version->rows) : Json();
  json["last_refresh"] = last_refresh ? Json(format_utc_timestamp(*last_refresh)) : Json();
  json["schedule_paused"] = state.datasource.schedule_paused;
  json["overdue"] = state.overdue.has_value();
  json["author"] = state.author ? Json(*state.author) : Json();
  json["can"] = state.can;
}

DatasourcePage page_of_datasources(const Context& context, const DatasourceQuery& query) {
  const std::string folder = fold_case(checked_folder_name(query.folder));
  const std::string search = fold_case(query.search);
  DatasourcePage page;
  std::vector<std::string> ids;
  for (NameAndId& one : context.catalog().datasource_names()) {
    const std::string key = fold_case(one.name);
    if (!is_within(folder_of(key), folder) || !key.contains(search) || !context.has(Capability::view, folder_of(key)))
      continue;
    if (page.total++ >= query.offset && ids.size() < query.limit) ids.push_back(std::move(one.id));
  }
  std::vector<Datasource> datasources = context.catalog().datasources_by_id(ids);
  // One may have been moved away since its name was read.
  std::erase_if(datasources, [&](const Datasource& one) { return !can_see(context, one); });
  page.states = datasource_states(context, std::move(datasources), 1);
  return page;
}

std::vector<DatasourceState> list_datasources(const Context& context) {
  return page_of_datasources(context, {}).states;
}

DatasourceState show_datasource(const Context& context, const std::string& name) {
  DatasourceState state =
      datasource_states(context, {permitted_datasource(context, name, Capability::view)}, kFiringsShown).front();
  state.declaration = datasource_declaration(context, state.datasource);
  const HiddenInputs hidden(context, state.datasource);
  if (state.last_run) hidden.hide(state.last_run->findings);
  hidden.hide(state.health.causes);
  hidden.hide(state.health.warnings);
  return state;
}

}  // namespace sheaf
