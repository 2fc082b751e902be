#pragma once

#include <vector>

#include "server/api/route.h"

namespace sheaf::server {

// Every route. A set may use the shapes of those before it.
std::vector<RouteSet> route_table();

RouteSet setting_routes();
RouteSet session_routes();
RouteSet user_routes();
RouteSet folder_routes();
RouteSet connection_routes();
RouteSet run_routes();
RouteSet datasource_routes();
RouteSet job_routes();
RouteSet preview_shapes();
RouteSet preview_routes();
RouteSet view_routes();
RouteSet contract_routes();
RouteSet sql_routes();
RouteSet channel_routes();
RouteSet restore_routes();

}  // namespace sheaf::server
