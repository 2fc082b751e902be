#pragma once

#include "connectors/connection.h"

namespace sheaf {

ConnectionType folder_connection_type();

}  // namespace sheaf
