#include "connectors/file_target.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace sheaf {

std::string staging_path() { return fmt::format("{}/{}.partial", kStagingFolder, random_hex(12)); }

void fail_path_blocked(const std::string& path, const char* needed) {
  fail("path_blocked", fmt::format("{} exists, and is not a {}.", in_quotes(path), needed),
       "Move it away, or deliver to another path. A delivery follows no link.");
}

}  // namespace sheaf
