#pragma once

#include "connectors/connection.h"

namespace sheaf {

ConnectionType sftp_connection_type();

}  // namespace sheaf
