// A user's sign-in to Entra ID, in a browser or with a device code. Either ends in a refresh token.
#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "connectors/connection.h"

namespace sheaf {

struct CodeRequest {
  std::string redirect_uri;
  std::string verifier;  // Of PKCE: 43 to 128 random letters and digits, which the browser never sees.
};

// The page on which the user signs in. `state` comes back with the redirect.
std::string authorize_url(const Json& settings, const CodeRequest& request, const std::string& state);

// `query` is that of the redirect, with a code or with the reason why there is none.
std::string redeem_code(const ConnectionAccess& access, const CodeRequest& request, std::string_view query,
                        const std::stop_token& stop);

struct DeviceCode {
  std::string page;  // Where the user enters `user_code`.
  std::string user_code;
  std::string device_code;  // Secret.
  Micros interval = 0;
  Micros expires_at = 0;
};

DeviceCode request_device_code(const ConnectionAccess& access, const std::stop_token& stop);

// Waits until the user has signed in, or the code has expired.
std::string await_device_code(const ConnectionAccess& access, const DeviceCode& code, const std::stop_token& stop);

}  // namespace sheaf
