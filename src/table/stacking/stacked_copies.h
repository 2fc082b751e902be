// Applies table/copies.h to the parts of a stack.
#pragma once

#include <set>
#include <string>

#include "table/stacking/stack_findings.h"

namespace sheaf {

struct StackedCopies {
  std::set<std::string> left_out;  // Paths.
  Findings findings;               // With a warning for files that have the same rows, and may rightly have them.
};

// `across_inputs` is StackJob::finds_copies.
StackedCopies stacked_copies(PartList parts, bool across_inputs);

}  // namespace sheaf
