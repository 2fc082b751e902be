// What it takes to save a datasource's settings. That depends on which of them change.
#pragma once

#include <optional>
#include <string>

#include "app/context.h"
#include "definition/declaration.h"

namespace sheaf {

// Checks the SQL among the settings, and turns the names in them into whole paths of what the user may see. It may load
// DuckDB, so call it before a transaction.
Json bound_settings(const Context& context, const std::string& name, const Json& given,
                    const std::optional<Datasource>& existing);

// As declare_datasource(), for a user who may make that change. A new datasource gets the user as its author.
Declaration permitted_declaration(const Context& context, const std::string& name, const Json& bound,
                                  const std::optional<Datasource>& existing, bool repoint);

}  // namespace sheaf
