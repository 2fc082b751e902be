// Tells the collector at OPENLINEAGE__URL of each run. A thread of its own does the sending, so no run waits for it.
#pragma once

#include "store/history.h"
#include "store/home.h"

namespace sheaf {

// Call it when a recorded run has started, and when it has ended. It neither throws nor waits.
void report_lineage(Home& home, const Datasource& datasource, const Run& run);

// Before the process ends. Gives the events that are left two seconds, and warns if any was lost.
Findings finish_lineage();

}  // namespace sheaf
