// All that the web app knows of settings, sources and types of connection comes from here.
#pragma once

#include <string_view>

#include "store/catalog.h"

namespace sheaf {

// The reply of GET /settings.
Json form_declarations();

}  // namespace sheaf
