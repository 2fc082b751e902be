#pragma once

#include "connectors/connection.h"
#include "connectors/sharepoint/graph.h"
#include "connectors/test_steps.h"

namespace sheaf {

ConnectionType sharepoint_connection_type();

// The first step of a test, for any connection that signs in to Graph.
void test_graph_token(TestSteps& steps, Graph& graph, const ConnectionAccess& access, const std::stop_token& stop);

}  // namespace sheaf
