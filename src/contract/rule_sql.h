// Parts of rules in the words of other tools, for the ODCS export and for dbt.
#pragma once

#include <string>

#include "contract/rule.h"

namespace sheaf::contract {

// A condition that is true where the SQL `value` is below the rule's `min` or above its `max`.
std::string outside_bounds(const std::string& value, const Rule& rule);

// The rule's `regex`, for a tool that would otherwise take a match of any part.
std::string whole_value_pattern(const Rule& rule);

}  // namespace sheaf::contract
