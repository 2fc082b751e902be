// What there is to say about the columns of a sheet once all their cells have been seen.
#pragma once

#include <cstdint>
#include <vector>

#include "table/part.h"
#include "table/rules/chunk_typing.h"

namespace sheaf {

Findings column_findings(const Layout& layout, const Plans& plans, const Observations& seen, const SheetRules& rules);

std::vector<PartColumn> part_columns(const Layout& layout, const Plans& plans, const Observations& seen);

}  // namespace sheaf
