// All that the web app knows of settings, sources and types of connection comes from here.
#pragma once

#include <string_view>

#include "store/catalog.h"

namespace sheaf {

// The reply of GET /settings.
Json form_declarations();

// The name of the entry of its `sources` that holds this datasource's settings.
std::string_view source_name(const Datasource& datasource);

}  // namespace sheaf
