// Which other datasources a user may name in a contract.
#pragma once

#include "app/context.h"

namespace sheaf {

// The settings of the datasource `name`, with its rules checked, and the names in them bound to what the user may view.
// A rule that is given back as it was shown keeps its inputs, whoever may view them.
Json with_bound_contract(const Context& context, const std::string& name, Json given,
                         const std::optional<Datasource>& existing);

}  // namespace sheaf
