// A contract on its way into the catalog and back. The datasources that it reads are kept by ID, which a move does not
// change.
#pragma once

#include <functional>

#include "contract/rule.h"

namespace sheaf::contract {

// Gives the datasource of this name, or an Error if there is none that whoever is saving may see.
using FindDatasource = std::function<Datasource(const std::string& name)>;

// The rules as they are to be saved in place of those that the datasource has: checked, and with their names bound.
Json declare(Catalog& catalog, const Datasource& datasource, const Json& given, const FindDatasource& find);

// As rules_of(), with the target of each `references` under the name that it has now.
std::vector<Rule> current_rules(Catalog& catalog, const Datasource& datasource);

// The reverse of declare(), on a copy of the settings.
void name_inputs(Catalog& catalog, const Datasource& datasource, Json& settings);

}  // namespace sheaf::contract
