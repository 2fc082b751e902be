#pragma once

#include <vector>

#include "connectors/connection.h"

namespace sheaf {

// How to register an application in Entra ID, for each value of `auth`.
std::vector<SetupGuide> entra_guides();

}  // namespace sheaf
