#pragma once

#include "connectors/connection.h"

namespace sheaf {

ConnectionType drive_connection_type();

}  // namespace sheaf
