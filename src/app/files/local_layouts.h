#pragma once

#include <string>
#include <vector>

#include "table/proposal/layout_samples.h"

namespace sheaf {

// A folder stands for the files below it that are of its commonest format. Other paths stay as they are.
std::vector<std::string> with_folders_as_globs(std::vector<std::string> paths, const Json& settings,
                                               const Effort& effort);

// Proposes layouts for files and globs of this machine, with no home folder. The reading settings bind them.
std::vector<ProposedLayout> propose_local_layouts(const std::vector<std::string>& paths, const Json& settings,
                                                  const Effort& effort);

}  // namespace sheaf
