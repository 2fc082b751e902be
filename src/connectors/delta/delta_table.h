#pragma once

#include "connectors/destination.h"
#include "connectors/file_target.h"

namespace sheaf {

using OpenTableStore = std::function<std::unique_ptr<TableStore>(const ConnectionAccess&, const std::stop_token&)>;

// As file_destination(), but an item with `format: delta` is a Delta Lake table.
DestinationType file_or_delta_destination(const OpenTableStore& open);

}  // namespace sheaf
