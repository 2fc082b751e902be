// Runs for a person, or with --json for a script.
#pragma once

#include "app/runs/runs.h"
#include "cli/command.h"

namespace sheaf::cli {

// With the reports of the flows that followed it. Their failures set the exit status.
void print_run_report(Invocation& call, RunReport report);

// One line for each, with its findings. With --json, only the findings.
void print_deliveries(const Invocation& call, const Run& run);

}  // namespace sheaf::cli
