#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/sign_on/sign_on_settings.h"
#include "server/http/listener.h"

namespace sheaf::server {

struct ServerOptions {
  ListenOptions listen;
  std::string public_url;  // Where browsers reach the server, if not at its own address. It has no slash at its end.
  std::vector<std::string> trusted_proxies;
  std::int64_t most_body_bytes = 0;
  std::optional<SignOnSettings> sign_on;
};

// The rest comes from the variables SERVER__... and SSO__.... A wrong one is a usage error.
ServerOptions server_options(std::string host, int port);

}  // namespace sheaf::server
