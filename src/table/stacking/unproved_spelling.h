// A file that does not prove its decimal separator or its date order, among files that do. Another sender may write
// the other way, so what they prove is offered as a fix, and never applied unasked.
#pragma once

#include <span>

#include "table/stacking/stack_findings.h"

namespace sheaf {

// A doubt for each such column, in place of the warning that its part has. `earlier` is of the table's last version.
Findings unproved_spellings(PartList parts, std::span<const Spelling> earlier);

}  // namespace sheaf
