#pragma once

#include <string>

#include "app/context.h"
#include "base/finding.h"

namespace sheaf {

// The changes of settings that would cure a finding of the datasource, the likeliest first, as a list of {label,
// settings}. `settings` is an edit for edit_datasource(). It takes VIEW, and changes nothing.
Json fixes_for(const Context& context, const std::string& datasource, const Finding& finding);

// The same for settings that a user is still typing.
Json fixes_for_settings(const Json& settings, const Finding& finding);

}  // namespace sheaf
