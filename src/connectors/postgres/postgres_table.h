// Replaces the rows of a PostgreSQL table, in one transaction.
//
// The table itself stays. Loading a second one and renaming it would be simpler, but views follow the old table, and
// its grants, indexes and policies would go with it.
#pragma once

#include "connectors/destination.h"

namespace sheaf {

DestinationType postgres_table_destination();

}  // namespace sheaf
