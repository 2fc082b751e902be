// Tells a datasource's channels when its health or its columns change. The state is compared with the one last told,
// so a process that dies before it can tell loses nothing: the next look finds the change.
#pragma once

#include <string>
#include <vector>

#include "store/home.h"

namespace sheaf::notify {

// For whoever saves a datasource, in the same transaction. An Error if it names a channel that does not exist.
void start_watching(Home& home, const Datasource& datasource);

// Posts one message to each of its channels for each change since the last look.
void post_changes(Home& home, const Datasource& datasource);

// The same for every datasource. It finds those that have become overdue, and those whose run has died.
void post_all_changes(Home& home);

}  // namespace sheaf::notify
