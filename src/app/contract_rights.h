// Which other datasources a user may name in a contract.
#pragma once

#include "app/context.h"

namespace sheaf {

// The settings of the datasource `name`, with its rules checked, and the names in them bound to what the user may view.
Json with_bound_contract(const Context& context, const std::string& name, Json given,
                         const std::optional<Datasource>& existing);

}  // namespace sheaf
