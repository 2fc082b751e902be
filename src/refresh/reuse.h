#pragma once

#include "refresh/plan.h"

namespace sheaf {

// The row groups that the new table has just as a stored one does, so that they need not be decoded and encoded again.
Reuse find_reusable_groups(const Work& work, const Plan& plan);

}  // namespace sheaf
