#pragma once

#include "connectors/sharepoint/location.h"

namespace sheaf {

// FileTarget::put() for `store`, which is the library or folder at `location`.
void deliver_to_library(Graph& graph, FileStore& store, const Location& location, const File& content,
                        const std::string& path, const std::stop_token& stop);

}  // namespace sheaf
