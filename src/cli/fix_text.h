#pragma once

#include <string>

#include "base/finding.h"

namespace sheaf::cli {

struct Command;

// What to type for a fix: flags of the `running` command if it has them, and otherwise YAML or another command.
// `running` may be null. `datasource` is the one whose refresh gave the finding, or empty.
std::string fix_text(const Fix& fix, const Command* running, const std::string& datasource);

}  // namespace sheaf::cli
