#pragma once

#include <memory>

#include "connectors/file_target.h"
#include "connectors/sharepoint/location.h"

namespace sheaf {

// A document library, or one folder of it, as a store of files. Only find() goes by path: everything below is reached
// by ID.
std::unique_ptr<FileTarget> open_library(std::shared_ptr<Graph> graph, const Location& location);

}  // namespace sheaf
