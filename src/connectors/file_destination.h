#pragma once

#include "connectors/destination.h"
#include "connectors/file_target.h"

namespace sheaf {

using OpenFileTarget = std::function<std::unique_ptr<FileTarget>(const ConnectionAccess&, const std::stop_token&)>;

// One Parquet, CSV or xlsx file, in any store that offers a FileTarget.
DestinationType file_destination(OpenFileTarget open);

}  // namespace sheaf
