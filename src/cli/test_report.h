#pragma once

#include "app/connections/explore.h"
#include "cli/command.h"

namespace sheaf::cli {

// A line for each step, or with --json one for all. A failed step sets the exit status.
void report_test(Invocation& call, const ConnectionTest& test);

}  // namespace sheaf::cli
