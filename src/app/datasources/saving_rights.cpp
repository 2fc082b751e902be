#include "app/datasources/saving_rights.h"

#include <algorithm>
#include <set>

#include "app/change.h"
#include "app/datasources/contract_rights.h"
#include "app/flows/flows.h"
#include "app/permissions.h"

namespace sheaf {
namespace {

// The values among declared settings that name a connection.
std::vector<Json*> connection_mentions(Json& settings) {
  std::vector<Json*> mentions;
  const auto add = [&](Json& holder) {
    if (holder.is_object() && holder.value("connection", Json()).is_string()) mentions.push_back(&holder["connection"]);
  };
  add(settings);
  if (!settings.is_object() || !settings.contains("destinations")) return mentions;
  add(settings["destinations"]);
  for (Json& item : settings["destinations"]) add(item);
  return mentions;
}

// Those that the datasource has already may stay, though the user cannot see them.
Json with_whole_connection_names(const Context& context, Json given, const std::optional<Datasource>& existing) {
  Json before = existing ? declared_settings(context.home(), *existing) : Json::object();
  std::set<std::string> kept;
  for (const Json* name : connection_mentions(before)) kept.insert(name->get<std::string>());
  for (Json* name : connection_mentions(given)) {
    if (!kept.contains(name->get<std::string>())) *name = permitted_connection(context, *name).name;
  }
  return given;
}

void require_rights_to_change(const Context& context, const Datasource& before, const Datasource& after) {
  std::vector<std::string> changed = differing_keys(before.settings, after.settings);
  if (before.connection_id != after.connection_id) changed.emplace_back("connection");
  for (const std::string& setting : changed) {
    if (setting != "schedule") require_capability(context, Capability::edit, after.name);
    const Setting* declared = find_setting(datasource_settings(), setting);
    if (declared == nullptr || declared->affects <= Affects::reading) require_source(context, after);
  }
  const std::vector<Json>& had = before.definition.destinations;
  for (const Json& destination : after.definition.destinations) {
    if (!std::ranges::contains(had, destination)) require_destination(context, after, destination);
  }
  if (after.definition.has_schedule() && std::ranges::contains(changed, "schedule")) require_refresh(context, after);
}

}  // namespace

Json bound_settings(const Context& context, const std::string& name, const Json& given,
                    const std::optional<Datasource>& existing) {
  // One that the user cannot see is refused just as a new one would be.
  if (existing && can_see(context, *existing)) {
    require_capability(context, Capability::run, existing->name);
  } else {
    require_place(context, Capability::edit, name);
  }
  // An administrator sees every connection, and is told of mistakes in the usual order.
  const Json named = context.user().administrator ? given : with_whole_connection_names(context, given, existing);
  return with_bound_contract(context, name, with_bound_inputs(context, named, existing), existing);
}

Declaration permitted_declaration(const Context& context, const std::string& name, const Json& bound,
                                  const std::optional<Datasource>& existing, bool repoint) {
  Declaration declared = declare_datasource(context.home(), name, bound, existing, repoint);
  require_rights_to_change(context, existing.value_or(Datasource()), declared.datasource);
  if (!existing) declared.datasource.author_id = context.user().id;
  return declared;
}

}  // namespace sheaf
