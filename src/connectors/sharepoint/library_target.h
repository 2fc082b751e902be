#pragma once

#include <memory>

#include "connectors/file_target.h"
#include "connectors/sharepoint/location.h"

namespace sheaf {

// A document library, or one folder of it, as a place to deliver files to.
std::unique_ptr<FileTarget> open_library_target(std::shared_ptr<Graph> graph, const Location& location);

}  // namespace sheaf
