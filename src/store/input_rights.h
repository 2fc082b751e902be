// Which other datasources a run may read. The caller settles this before the run starts; left empty, it allows none.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "base/error.h"

namespace sheaf {

struct InputRights {
  std::set<std::string> viewable;       // IDs of datasources.
  Finding refusal;                      // Why any other may not be read.
  std::optional<Finding> switched_off;  // For a flow: why its SQL may not run at all.

  void require_view(const std::string& id) const {
    if (!viewable.contains(id)) throw Error(Failure::failed, refusal);
  }
};

}  // namespace sheaf
