#pragma once

#include <memory>
#include <string>

#include "store/database/database.h"

namespace sheaf {

// CATALOG__LEASE_SECONDS: how long a process may be silent before what it holds is taken from it.
Micros lease_length();

// `url` is CATALOG__URL. A lost connection is a try_later Error; outside a transaction, the next statement connects
// again.
std::unique_ptr<SqlEngine> open_postgres(std::string url);

}  // namespace sheaf
