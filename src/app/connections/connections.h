// Declaring and removing connections.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "app/change.h"
#include "app/context.h"

namespace sheaf {

// `type`, then the settings of all types.
const Settings& connection_settings();

// Asks a person for a secret that is needed and was not given. Empty if there is nobody to ask.
using AskSecret = std::function<std::string(const Setting&)>;

// Adds the connection, or makes `existing` what `given` says. `given` holds `type` and all the settings, with secrets
// in clear. A secret that is empty or left out keeps its stored value, unless a setting that guards it changes.
Change save_connection(const Context& context, const std::string& name, Json given,
                       const std::optional<Connection>& existing, const AskSecret& ask = {});

// Refuses a name that is taken.
Change add_connection(const Context& context, const std::string& name, const Json& given, const AskSecret& ask);

struct ConnectionEdit {
  Json settings;  // As for edited_settings().
  std::optional<std::string> new_name;
  bool renew_secret = false;       // Ask for it even though the stored one could stay.
  Json expected = Json::object();  // As for require_expected().
};

Change edit_connection(const Context& context, const std::string& name, const ConnectionEdit& edit,
                       const AskSecret& ask);

Change delete_connection(const Context& context, const std::string& name);

// `name`, `type` and the settings, as `apply` takes them. No secret is among them.
Json connection_declaration(const Connection& connection);

struct ConnectionState {
  Connection connection;
  std::vector<std::string> datasources;      // Those that use it, of those that the user may see.
  std::vector<std::string> can;              // See Abilities.
  std::optional<std::string> authorized_by;  // The name of the user who signed an account in to it.
};

// Names its secrets and holds none.
void to_json(Json& json, const ConnectionState& state);

std::vector<ConnectionState> list_connections(const Context& context);
ConnectionState show_connection(const Context& context, const std::string& name);

}  // namespace sheaf
