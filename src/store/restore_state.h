// A restored installation may be a copy of one that still runs. So its schedules and deliveries wait until someone
// resumes them.
#pragma once

#include <optional>

#include "base/finding.h"
#include "store/catalog.h"

namespace sheaf {

// While they wait, the warning `restore_not_resumed`. It is the same for every datasource.
std::optional<Finding> waiting_after_restore(Catalog& catalog);

// When this installation was restored, if it was.
std::optional<Micros> restored_at(Catalog& catalog);

// In the transaction that fills the catalog.
void record_restore(Catalog& catalog, Micros now);

// False if nothing was waiting.
bool record_resumption(Catalog& catalog);

}  // namespace sheaf
