#pragma once

#include <memory>
#include <string>

#include "base/clock.h"
#include "connectors/file_target.h"

namespace sheaf {

// It follows no link below `root`, so nothing is written outside it.
std::unique_ptr<TableStore> open_folder_target(const std::string& root, Clock& clock);

}  // namespace sheaf
