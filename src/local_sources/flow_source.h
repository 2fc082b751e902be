// The result of SQL over other datasources, as a TableSource.
#pragma once

#include "connectors/table_source.h"
#include "store/history.h"

namespace sheaf {

const SourceType& flow_source_type();

// How a flow's run records the version of an input that it read.
Item input_item(const Datasource& input, const Version& version);

}  // namespace sheaf
