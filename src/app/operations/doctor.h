#pragma once

#include <string>
#include <vector>

#include "base/effort.h"
#include "connectors/connection.h"

namespace sheaf {

// Tries each thing that an installation needs, and goes on after a failure where it can. It asks no source: that is
// `connection test`. `deep` reads every kept version through, rather than the footer of each current one.
std::vector<TestStep> examine_installation(const std::string& home, bool deep, const Effort& effort);

}  // namespace sheaf
