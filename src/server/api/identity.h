// Whose a request is, and whether a page of another site made the browser send it.
#pragma once

#include <string>
#include <utility>

#include "app/accounts/sessions.h"
#include "server/api/call.h"

namespace sheaf::server {

// From the token if there is one, else from the session's cookie. Otherwise a `not_signed_in` Error.
Context identify(const Services& services, const Request& request);

// The header that sets the cookie; with an empty secret, the one that takes it away.
std::pair<std::string, std::string> session_cookie(const Services& services, const std::string& secret);

// The cookie that ties a single sign-on under way to the browser that began it, and its value.
std::pair<std::string, std::string> sign_on_cookie(const Services& services, const std::string& secret);
std::string sign_on_secret(const Services& services, const Request& request);

// A `cross_site` Error for what a browser sends on behalf of another origin. Other clients name none, and pass.
void refuse_cross_site(const Request& request);

}  // namespace sheaf::server
