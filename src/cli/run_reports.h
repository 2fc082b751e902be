// Runs for a person, or with --json for a script.
#pragma once

#include "app/runs/runs.h"
#include "cli/command.h"

namespace sheaf::cli {

// With the reports of the flows that followed it. Gives the worst of their exit statuses.
int print_run_report(const Invocation& call, RunReport report);

// One line for each, with its findings. With --json, only the findings.
void print_deliveries(const Invocation& call, const Run& run);

// Of two exit statuses. A cancellation outranks a plain failure, 1, and that the others.
int worse_status(int left, int right);

}  // namespace sheaf::cli
