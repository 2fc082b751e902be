// What the use cases of datasources and runs do about flows.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/context.h"
#include "refresh/refresh.h"

namespace sheaf {

// A flow's settings, with `inputs` naming a datasource that the user may view for each table of the SQL. SQL that is
// given back as it was shown keeps its inputs, whoever may view them. Other settings are returned as they are.
Json with_bound_inputs(const Context& context, Json given, const std::optional<Datasource>& existing);

// The places of a file's entries, each flow after what it reads. A cycle among them is an Error.
std::vector<std::size_t> saving_order(const Context& context, const Json& entries);

struct RefreshSeries {
  std::function<RunRequest(const std::string& name)> request;
  std::function<void(RunReport)> take;  // Not given the runs of flows that the user may not view.
};

// Refreshes `names`, the flows among them last, and the flows that are behind these or behind `changed`: each once, and
// after its inputs. It goes on after a failure, and ends at a cancellation.
void refresh_in_order(const Context& context, const std::vector<std::string>& names,
                      const std::vector<std::string>& changed, const RefreshSeries& series);

}  // namespace sheaf
