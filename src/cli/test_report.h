#pragma once

#include "app/connections/explore.h"
#include "cli/command.h"

namespace sheaf::cli {

// A line for each step, or with --json one for all. Gives the exit status.
int report_test(const Invocation& call, const ConnectionTest& test);

}  // namespace sheaf::cli
