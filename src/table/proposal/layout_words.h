#pragma once

#include <string>

#include "base/json_fwd.h"

namespace sheaf::proposal {

// What these settings do, in a few sentences. They are as a proposal writes them.
std::string describe_layout(const Json& settings);

}  // namespace sheaf::proposal
