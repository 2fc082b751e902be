#pragma once

#include "connectors/destination.h"
#include "connectors/file_target.h"

namespace sheaf {

using OpenFileTarget = std::function<std::unique_ptr<FileTarget>(const ConnectionAccess&, const std::stop_token&)>;

// An item's `path` with its placeholders filled in. It is a usage error unless it names one place.
Target delivered_path(const Json& item, const Json& datasource, Micros now, std::optional<Micros> last_refresh);

// One Parquet, CSV or xlsx file, in any store that offers a FileTarget.
DestinationType file_destination(OpenFileTarget open);

}  // namespace sheaf
