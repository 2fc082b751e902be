#include "app/permissions.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "connectors/connection.h"

namespace sheaf {
namespace {

bool has_any_capability(const Context& context, std::string_view folder) {
  return context.has(Capability::view, folder) || context.has(Capability::connect, folder);
}

bool may_change(const Context& context, const Connection& connection) {
  const bool is_owner = connection.owner_id == context.user().id;
  return context.has(is_owner ? Capability::connect : Capability::manage, folder_of(connection.name));
}

// A datasource shows its connections' names to all who see it, so this is no secret kept by a 404.
void require_connect(const Context& context, const Datasource& datasource, const std::string& id, const char* verb) {
  if (id.empty() || context.user().administrator) return;
  const Connection connection = context.catalog().connection_by_id(id);
  if (can_see(context, connection)) return;
  fail("forbidden",
       fmt::format("{} {} through the connection {}, and {} lacks CONNECT on that one's folder.",
                   in_quotes(datasource.name), verb, in_quotes(connection.name), context.actor()),
       "Ask someone who manages that folder to grant it.");
}

}  // namespace

void require_writable(const Context& context) {
  if (!context.user().read_only) return;
  fail("read_only_token", "this token can only read.", "Use a token that is not read-only.");
}

void require_administrator(const Context& context) {
  if (context.user().administrator) return;
  fail("forbidden", "only an administrator may do this.", "Ask one to do it.");
}

void require_administrator_change(const Context& context) {
  require_administrator(context);
  require_writable(context);
}

void require_on_folder(const Context& context, Capability capability, std::string_view folder) {
  if (context.has(capability, folder)) {
    if (capability != Capability::view && capability != Capability::connect) require_writable(context);
    return;
  }
  if (!can_see_folder(context, folder)) {
    fail("unknown_folder", fmt::format("there is no folder {}.", in_quotes(folder)),
         "Choose one of the folders that you can see.");
  }
  fail("forbidden",
       fmt::format("this takes {} on {}, which {} lacks.", capability_name(capability),
                   folder.empty() ? "the top folder" : "the folder " + in_quotes(folder), context.actor()),
       "Ask someone who manages that folder to grant it.");
}

void require_capability(const Context& context, Capability capability, const std::string& name) {
  require_on_folder(context, capability, folder_of(checked_name(name)));
}

void require_any_view(const Context& context) {
  const auto gives_view = [&](const Grant& grant) { return context.has(Capability::view, grant.folder); };
  if (context.user().administrator || std::ranges::any_of(context.grants(), gives_view)) return;
  fail("forbidden", fmt::format("this takes VIEW on some folder, which {} lacks.", context.actor()),
       "Ask someone who manages a folder to grant it.");
}

void require_place(const Context& context, Capability capability, const std::string& name) {
  require_capability(context, capability, name);
  require_writable(context);
  const std::string folder(folder_of(checked_name(name)));
  if (context.has(Capability::manage, folder) || Folders(context.catalog().database()).find(folder)) return;
  fail("forbidden", fmt::format("there is no folder {} yet, and making it takes MANAGE.", in_quotes(folder)),
       "Choose a folder that exists, or ask someone who manages the one above to make it.");
}

bool can_see_folder(const Context& context, std::string_view folder) {
  if (folder.empty() || has_any_capability(context, folder)) return true;
  const std::string key = fold_case(folder);
  return std::ranges::any_of(context.grants(), [&](const Grant& grant) { return is_within(grant.folder, key); });
}

Visible visible_with(const Context& context, Capability capability) {
  return [&context, capability](std::string_view name) { return context.has(capability, folder_of(name)); };
}

bool can_see(const Context& context, const Datasource& datasource) {
  return context.has(Capability::view, folder_of(datasource.name));
}

bool can_see(const Context& context, const Connection& connection) {
  return context.has(Capability::connect, folder_of(connection.name));
}

std::vector<Datasource> visible_datasources(const Context& context) {
  std::vector<Datasource> all = context.catalog().datasources();
  std::erase_if(all, [&](const Datasource& one) { return !can_see(context, one); });
  return all;
}

std::vector<Connection> visible_connections(const Context& context) {
  std::vector<Connection> all = context.catalog().connections();
  std::erase_if(all, [&](const Connection& one) { return !can_see(context, one); });
  return all;
}

Datasource permitted_datasource(const Context& context, const std::string& name, Capability capability) {
  Datasource datasource = context.catalog().datasource(name, visible_with(context, Capability::view));
  require_on_folder(context, capability, folder_of(datasource.name));
  return datasource;
}

Connection permitted_connection(const Context& context, const std::string& name) {
  return context.catalog().connection(name, visible_with(context, Capability::connect));
}

void require_source(const Context& context, const Datasource& datasource) {
  require_connect(context, datasource, datasource.connection_id, "reads");
}

void require_source_cells(const Context& context, const Datasource& datasource) {
  if (datasource.connection_id.empty()) require_capability(context, Capability::edit, datasource.name);
  require_source(context, datasource);
}

void require_destination(const Context& context, const Datasource& datasource, const Json& destination) {
  require_connect(context, datasource, destination["connection_id"], "delivers");
}

void require_destinations(const Context& context, const Datasource& datasource) {
  for (const Json& destination : datasource.definition.destinations) {
    require_destination(context, datasource, destination);
  }
}

void require_refresh(const Context& context, const Datasource& datasource) {
  require_on_folder(context, Capability::run, folder_of(datasource.name));
  require_source(context, datasource);
  require_destinations(context, datasource);
}

void require_connection_change(const Context& context, const Connection& connection) {
  require_on_folder(context, Capability::connect, folder_of(connection.name));
  require_writable(context);
  if (may_change(context, connection)) return;
  fail("forbidden", fmt::format("the connection {} was made by someone else.", in_quotes(connection.name)),
       "Ask them, or someone who manages its folder, to change it.");
}

Abilities::Abilities(const Context& context) : context_(context) {
  for (NameAndId& connection : context.catalog().connection_names()) {
    if (context.has(Capability::connect, folder_of(connection.name))) usable_.insert(std::move(connection.id));
  }
}

std::vector<std::string> Abilities::of(const Datasource& datasource) const {
  std::vector<std::string> can;
  if (can_refresh(datasource)) can.emplace_back("refresh");
  const bool edits = !context_.user().read_only && context_.has(Capability::edit, folder_of(datasource.name));
  if (datasource.connection_id.empty() ? edits : can_read_source(datasource)) can.emplace_back("read_source");
  if (!edits) return can;
  can.emplace_back("edit");
  if (can_read_source(datasource)) can.emplace_back("edit_reading");
  return can;
}

std::vector<std::string> Abilities::of(const Connection& connection) const {
  if (!usable_.contains(connection.id)) return {};
  if (context_.user().read_only) return {"use"};
  std::vector<std::string> can = {"use", "test"};
  if (!may_change(context_, connection)) return can;
  if (context_.user().administrator || !connection_type(connection.type).is_for_administrators)
    can.emplace_back("edit");
  can.emplace_back("move");
  return can;
}

bool Abilities::can_refresh(const Datasource& datasource) const {
  if (context_.user().read_only || !context_.has(Capability::run, folder_of(datasource.name))) return false;
  const auto is_usable = [&](const Json& item) { return usable_.contains(item["connection_id"].get<std::string>()); };
  return can_read_source(datasource) && std::ranges::all_of(datasource.definition.destinations, is_usable);
}

bool Abilities::can_read_source(const Datasource& datasource) const {
  return datasource.connection_id.empty() || usable_.contains(datasource.connection_id);
}

}  // namespace sheaf
