#include "definition/destinations.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "connectors/files/match.h"
#include "connectors/files/path_template.h"
#include "definition/refresh_settings.h"
#include "store/deliveries.h"
#include "store/folders.h"

namespace sheaf {
namespace {

// Where a place of the connection is, spelt alike for all the connections that reach it: one that reads and one that
// writes often have the same root.
std::string whole_address(const Connection& connection, const std::string& place) {
  const std::string top = fold_case(connection_type(connection.type).address(connection.settings).identity);
  std::vector<std::string> names = split(join({connection.type, top, place}, "/"), '/');
  std::erase_if(names, [](const std::string& name) { return name.empty() || name == "."; });
  return join(names, "/");
}

DeclaredDestination on_connection(const Connection& connection, const Datasource& datasource, const Json& item,
                                  Micros now) {
  DeclaredDestination destination{.connection = connection, .settings = item};
  destination.settings.erase("connection_id");
  const DestinationType& type = connection_type(connection.type).destination.value();
  destination.target = type.target(item, datasource.settings, now, datasource.last_refresh);
  return destination;
}

// Whether the datasource's `path` takes a file at this address.
bool reads_address(Catalog& catalog, const Datasource& datasource, const std::string& address, Micros now) {
  if (!datasource.settings.contains("path")) return false;
  const std::string top = whole_address(catalog.connection_by_id(datasource.connection_id), "") + "/";
  if (!address.starts_with(top)) return false;
  const ReadSettings reading = parse_refresh_settings(datasource).reading;
  // What it writes as {today}, it may read as {yesterday}.
  for (const Micros moment : {now, now + kDay}) {
    for (const Expansion& expansion : expand_path(datasource.settings, moment, datasource.last_refresh)) {
      if (pattern_takes(expansion.pattern, address.substr(top.size()), reading)) return true;
    }
  }
  return false;
}

// The datasources that deliver to this destination's table or file, each as often as it lists it.
std::vector<const Datasource*> writers_of(Catalog& catalog, const std::vector<Datasource>& datasources,
                                          const DeclaredDestination& destination, Micros now) {
  const std::string address = whole_address(destination.connection, destination.target.place);
  std::map<std::string, Connection> connections;
  std::vector<const Datasource*> writers;
  for (const Datasource& datasource : datasources) {
    for (const Json& item : datasource.definition.destinations) {
      const auto [known, is_new] = connections.try_emplace(item["connection_id"].get<std::string>());
      if (is_new) known->second = catalog.connection_by_id(known->first);
      const std::string place = on_connection(known->second, datasource, item, now).target.place;
      // Most differ in their last part, and a folder's address takes a look at the disk.
      if (address.ends_with(file_name(place)) && whole_address(known->second, place) == address) {
        writers.push_back(&datasource);
      }
    }
  }
  return writers;
}

// Whoever sees `viewer` sees the datasources in and below its folder, and perhaps no other.
std::string name_shown_to(const Datasource& viewer, const Datasource& other) {
  return is_within(other.name, folder_of(viewer.name)) ? other.name : "another datasource";
}

[[noreturn]] void fail_clash(const DeclaredDestination& destination, const std::string& clash, std::string remedy) {
  fail("destination_clash",
       fmt::format("the destination {} on {} {}.", in_quotes(destination.target.name), destination.connection.name,
                   clash),
       std::move(remedy));
}

Json declare_destination(Catalog& catalog, const Json& given) {
  if (!given.is_object()) {
    fail_setting("destinations", "has an item that is not a map.",
                 "Write {connection: warehouse, table: stock} or {connection: outbox, path: stock.csv}.");
  }
  Json checked = check_settings(destination_settings(), given);
  const Connection connection = catalog.connection(checked["connection"].get<std::string>());
  const ConnectionType& type = connection_type(connection.type);
  require_writable(type, connection.name, connection.settings);
  checked.erase("connection");
  const std::vector<std::string> keys = destination_keys(type);
  for (const auto& [key, value] : checked.items()) {
    if (std::ranges::contains(keys, key)) continue;
    fail_setting(key, fmt::format("does not apply to the {} connection {}.", connection.type, connection.name),
                 fmt::format("Such a destination takes {}.", list_quoted(keys)));
  }
  const std::string needed = type.destination->target_key();
  if (!checked.contains(needed)) {
    fail_usage("missing_setting", fmt::format("the destination on {} has no {}.", connection.name, needed),
               std::string(require_setting(destination_settings(), needed).help));
  }
  checked["connection_id"] = connection.id;
  return checked;
}

}  // namespace

Setting destinations_setting() {
  return {
      .name = "destinations",
      .type = SettingType::object_list,
      .help = "Where each new version is also sent: {connection: NAME, table: NAME} or {connection: NAME, path: FILE}.",
      .needs = Needs::nothing,
      .affects = Affects::publishing,
      .form = {.shown = InForm::apart}};
}

const Settings& destination_settings() {
  static const Settings declared = [] {
    Settings all{{.name = "connection",
                  .help = "A postgres connection, or a store with allow_write.",
                  .required = true,
                  .form = {.help = "The connection to deliver through.", .picks = Picks::connections}}};
    for (const ConnectionType& type : connection_types()) {
      for (const Setting& setting : type.destination ? type.destination->settings : Settings()) {
        if (find_setting(all, setting.name) == nullptr) all.push_back(setting);
      }
    }
    all.push_back({.name = "overwrite",
                   .type = SettingType::boolean,
                   .help = "Replace a table or a file that this datasource did not deliver.",
                   .fallback = "false"});
    return all;
  }();
  return declared;
}

std::vector<std::string> destination_keys(const ConnectionType& type) {
  if (!type.destination) return {};
  std::vector<std::string> keys;
  for (const Setting& setting : type.destination->settings) keys.emplace_back(setting.name);
  keys.emplace_back("overwrite");
  return keys;
}

std::string declared_target(const Json& item) {
  for (const ConnectionType& type : connection_types()) {
    if (type.destination && item.contains(type.destination->target_key())) return item[type.destination->target_key()];
  }
  return "";
}

DeclaredDestination read_destination(Catalog& catalog, const Datasource& datasource, const Json& item, Micros now) {
  return on_connection(catalog.connection_by_id(item["connection_id"]), datasource, item, now);
}

void refuse_clashes(Catalog& catalog, const Datasource& datasource, const DeclaredDestination& destination,
                    Micros now) {
  if (reads_address(catalog, datasource, whole_address(destination.connection, destination.target.place), now)) {
    fail_clash(destination, "is a file that this datasource reads",
               "Deliver to another path, or leave this one out with exclude.");
  }
  if (writers_of(catalog, {datasource}, destination, now).size() > 1) {
    fail_clash(destination, "is listed twice", "Remove one of them.");
  }
  const std::vector<Datasource> all = catalog.datasources();
  for (const Datasource* other : writers_of(catalog, all, destination, now)) {
    if (other->id == datasource.id) continue;
    fail_clash(destination, "is also one of " + name_shown_to(datasource, *other),
               "Give each datasource a place of its own. The connection lists the datasources that use it.");
  }
}

void refuse_other_readers(Catalog& catalog, const Datasource& datasource, const DeclaredDestination& destination,
                          const std::string& tag, Micros now) {
  const std::string address = whole_address(destination.connection, destination.target.place);
  // The tag gives a file away even where two connections reach it under different addresses.
  const std::vector<std::string> by_tag = readers_of_file(catalog, file_name(destination.target.name), tag);
  for (const Datasource& other : catalog.datasources()) {
    if (!std::ranges::contains(by_tag, other.id) && !reads_address(catalog, other, address, now)) continue;
    fail_clash(destination, fmt::format("is a file that {} reads", name_shown_to(datasource, other)),
               "Deliver to another path, or move that file away. Not even overwrite replaces a source.");
  }
}

void declare_destinations(Catalog& catalog, Datasource& datasource, Micros now) {
  if (datasource.definition.destinations.empty()) return;
  Json settings = datasource.settings;
  for (Json& item : settings["destinations"]) item = declare_destination(catalog, item);
  datasource.define(std::move(settings));
  for (const Json& item : datasource.definition.destinations) {
    refuse_clashes(catalog, datasource, read_destination(catalog, datasource, item, now), now);
  }
}

void name_destination_connections(Catalog& catalog, Json& settings) {
  if (!settings.contains("destinations")) return;
  for (Json& item : settings["destinations"]) {
    Json named = {{"connection", catalog.connection_by_id(item["connection_id"]).name}};
    item.erase("connection_id");
    named.update(item);
    item = std::move(named);
  }
}

}  // namespace sheaf
