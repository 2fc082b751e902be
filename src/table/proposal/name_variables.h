#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json.h"

namespace sheaf::proposal {

// `path` and `variables` that take the same files as `pattern`, with a variable for each part of their names that
// varies. An empty object if the names follow no one scheme. A part is named after the title cell that repeats it, if
// one does: `titles` are those of the last file.
Json name_variables(const std::string& pattern, const std::vector<std::string>& paths,
                    const std::map<std::string, std::string>& titles);

}  // namespace sheaf::proposal
