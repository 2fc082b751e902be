// What a flow's run does in place of reading files.
#pragma once

#include <optional>

#include "refresh/assemble.h"

namespace sheaf {

// Its manifest has one part, of a file without a path. The other files are the inputs' versions.
Assembled compute_flow(const Work& work, std::optional<std::int64_t> most_rows = std::nullopt);

}  // namespace sheaf
