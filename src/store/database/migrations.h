#pragma once

#include "store/database/database.h"

namespace sheaf {

// Applies the numbered migrations that the catalog lacks, all or none. One from a newer release is an Error.
void migrate(Database& database);

}  // namespace sheaf
