// A line that nothing proves to be a total is data, unless it plainly is one.
#pragma once

#include <optional>

#include "table/totals/reduction.h"

namespace sheaf {

// What is amiss with the entry at `index`, among those that are left after reduce(). Nothing if it is data.
std::optional<Total> judge_unproved(std::span<const Entry> entries, std::size_t index, const ReductionRules& rules);

}  // namespace sheaf
