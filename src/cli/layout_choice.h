// The flag --layout, which `read` and `datasource add` share.
#pragma once

#include <functional>
#include <vector>

#include "cli/command.h"
#include "table/proposal/propose.h"

namespace sheaf::cli {

Flag layout_flag();

// `given`, with the settings of the layout that --layout chooses, if it is there.
Json with_chosen_layout(const Invocation& call, Json given,
                        const std::function<std::vector<ProposedLayout>()>& propose);

}  // namespace sheaf::cli
