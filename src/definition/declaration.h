// The settings of a datasource, and their check on saving.
#pragma once

#include <optional>
#include <string>

#include "base/setting.h"
#include "definition/source_types.h"
#include "store/home.h"

namespace sheaf {

// Every key of a datasource but `name`: `connection`, its source, the reading settings and those of refreshing.
const Settings& datasource_settings();

// Those of them that apply to a source of this type.
Settings settings_of(const SourceType& type);

struct Declaration {
  Datasource datasource;  // For Catalog::save_datasource() or preview(). It has the ID of the existing one.
  bool changed = true;    // False if it is just what the catalog holds.
};

// Checks all the settings of the datasource `name` (not only those that change), and saves nothing. `given` names its
// connection, which must be in the catalog, or all the inputs of its sql. A bad setting is a usage Error. A change to
// the source of `existing` is a `refused` Error, unless `repoint` is set.
Declaration declare_datasource(Home& home, const std::string& name, const Json& given,
                               const std::optional<Datasource>& existing, bool repoint);

// The reverse, for dump, show and edit: `connection` by its name, then the other settings.
Json declared_settings(Home& home, const Datasource& datasource);

}  // namespace sheaf
