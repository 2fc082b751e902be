#pragma once

#include "refresh/plan.h"

namespace sheaf {

// Reports the files whose rows leave the table because they went or were emptied. A `refused` Error if that looks like
// an accident: most of them go and little comes in their place, or a link on the way to one leads nowhere.
void report_lost_files(const Work& work, const Intake& intake, const Plan& plan);

}  // namespace sheaf
