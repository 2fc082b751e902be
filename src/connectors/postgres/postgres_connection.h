#pragma once

#include "connectors/connection.h"

namespace sheaf {

ConnectionType postgres_connection_type();

}  // namespace sheaf
