// Access tokens from Microsoft Entra ID. A user's first sign-in is in user_login.h.
#pragma once

#include <stop_token>
#include <string>

#include "connectors/connection.h"
#include "net/session.h"

namespace sheaf {

// SHAREPOINT__GRAPH_BASE. Scopes are named after it, and so follow the cloud.
std::string graph_base();

// The tenant's endpoint "token", "authorize" or "devicecode", under SHAREPOINT__LOGIN_BASE.
std::string entra_url(const Json& settings, std::string_view endpoint);

bool signs_in_as_user(const Json& settings);

// What a user is asked to allow. It holds no right to write unless the connection has `allow_write`.
std::string user_scopes(const Json& settings);

// A new access token, in the way that `auth` says. A refusal names what to correct.
AccessToken sign_in_to_graph(Session& session, const ConnectionAccess& access, const std::stop_token& stop);

}  // namespace sheaf
