// A contract in the Open Data Contract Standard 3.1.0.
#pragma once

#include <vector>

#include "contract/rule.h"
#include "table/column_type.h"

namespace sheaf {

// `columns` are those of the current table, if there is one.
Json odcs_document(const Datasource& datasource, const std::vector<contract::Rule>& rules,
                   const std::vector<Column>& columns);

}  // namespace sheaf
