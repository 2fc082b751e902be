// The setting `destinations`: where each version of a datasource is also sent. outputs/deliver.h sends it.
#pragma once

#include <string>
#include <vector>

#include "base/setting.h"
#include "connectors/connection.h"
#include "store/home.h"

namespace sheaf {

Setting destinations_setting();

// The keys of one item of that list.
const Settings& destination_settings();

// Those that apply to a connection of this type, besides `connection`. The first names the target.
std::vector<std::string> destination_keys(const ConnectionType& type);

// The table or the path of one item, as it is written there.
std::string declared_target(const Json& item);

struct DeclaredDestination {
  Connection connection;
  Json settings;  // As declared, without the connection.
  Target target;
};

// One item of a saved datasource's list, with its path as it is at `now`.
DeclaredDestination read_destination(Catalog& catalog, const Datasource& datasource, const Json& item, Micros now);

// An Error if the datasource reads the destination's file, or if it or another datasource also delivers there.
void refuse_clashes(Catalog& catalog, const Datasource& datasource, const DeclaredDestination& destination, Micros now);

// An Error if any datasource reads the file that is at the destination now, with this tag.
void refuse_other_readers(Catalog& catalog, const Datasource& datasource, const DeclaredDestination& destination,
                          const std::string& tag, Micros now);

// Checks the list among the datasource's settings, and names each connection by its ID, which a rename does not change.
void declare_destinations(Catalog& catalog, Datasource& datasource, Micros now);

// The reverse, on a copy of the settings.
void name_destination_connections(Catalog& catalog, Json& settings);

}  // namespace sheaf
