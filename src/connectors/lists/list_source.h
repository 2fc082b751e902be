#pragma once

#include "connectors/table_source.h"

namespace sheaf {

// One SharePoint list. It is read whole in each run, since an edit of what a lookup points to need not mark the item.
const SourceType& list_source_type();

}  // namespace sheaf
