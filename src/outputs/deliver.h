#pragma once

#include "refresh/refresh.h"

namespace sheaf {

// Sends the current version to each destination that lacks it or has lost it (to all, with `full`), and adds the
// outcomes to the run and its record. One that fails does not keep the others from their turn.
void deliver(Home& home, const Datasource& datasource, const RunRequest& request, Run& run);

}  // namespace sheaf
