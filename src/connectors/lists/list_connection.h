#pragma once

#include "connectors/connection.h"

namespace sheaf {

ConnectionType list_connection_type();

}  // namespace sheaf
