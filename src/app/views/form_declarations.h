// All that the web app knows of settings, sources and types of connection comes from here.
#pragma once

#include "base/json.h"

namespace sheaf {

// The reply of GET /settings.
Json form_declarations();

}  // namespace sheaf
