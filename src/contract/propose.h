#pragma once

#include "contract/check.h"

namespace sheaf::contract {

// Rules that the table keeps, as the setting takes them: its columns as errors, and what merely holds today as
// warnings.
Json propose(const Subject& subject);

}  // namespace sheaf::contract
