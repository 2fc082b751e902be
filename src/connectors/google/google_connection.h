#pragma once

#include "connectors/connection.h"

namespace sheaf {

ConnectionType google_connection_type();

}  // namespace sheaf
