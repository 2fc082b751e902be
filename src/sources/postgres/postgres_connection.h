#pragma once

#include "sources/connection.h"

namespace sheaf {

ConnectionType postgres_connection_type();

}  // namespace sheaf
