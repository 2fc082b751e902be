#pragma once

#include "connectors/connection.h"

namespace sheaf {

ConnectionType sharepoint_connection_type();

}  // namespace sheaf
