// The last file that was sent to a datasource, as a TableSource.
#pragma once

#include "connectors/table_source.h"

namespace sheaf {

const SourceType& upload_source_type();

}  // namespace sheaf
