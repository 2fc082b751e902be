#pragma once

#include <functional>
#include <string>

#include "base/clock.h"
#include "cli/console.h"
#include "connectors/table_source.h"

namespace sheaf::cli {

// The top folder, whose name is empty, is /.
std::string folder_label(const std::string& name);

// The log of a server or a worker: each line goes to standard error, after the time.
std::function<void(const std::string&)> timed_log(Console& console, Clock& clock);

}  // namespace sheaf::cli
