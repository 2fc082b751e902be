#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/clock.h"
#include "connectors/file_target.h"

namespace sheaf {

// Nothing if there is no such file.
std::optional<std::string> resolve_links(const std::string& path);

// The files under `root`, which has no links in it. No link leads out of it.
std::unique_ptr<TableStore> open_folder_store(std::string root, Clock& clock);

// The whole disk, for a user's own command: paths are the system's, and links lead wherever they do.
std::unique_ptr<FileStore> open_local_disk();

}  // namespace sheaf
