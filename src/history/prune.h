#pragma once

#include "store/home.h"

namespace sheaf {

// Removes the versions beyond the datasource's keep_versions, with their files. A run does that too, but only once it
// has had room to write. It does nothing while one is under way. Not for use within a transaction.
void prune_versions(Home& home, const std::string& name);

}  // namespace sheaf
