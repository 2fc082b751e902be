#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "table/stack.h"

namespace sheaf {

struct ReadRequest {
  std::vector<std::string> paths;  // Files and globs of this machine.
  const Json& settings;            // The reading settings.
  std::string scratch_prefix;      // The result is named after it.
  std::string output;              // The file that the result will replace, if any. It may not be an input.
  std::function<void(std::size_t done, std::size_t total)> progress;
};

struct FilesRead {
  Stacked table;
  std::size_t matched = 0;
  std::size_t skipped = 0;
};

// Local files to one table, with no home folder.
FilesRead read_local_files(const ReadRequest& request, const Effort& effort);

}  // namespace sheaf
