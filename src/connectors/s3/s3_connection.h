#pragma once

#include "connectors/connection.h"

namespace sheaf {

ConnectionType s3_connection_type();

}  // namespace sheaf
