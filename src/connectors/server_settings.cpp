#include "connectors/server_settings.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"

namespace sheaf {

Setting host_setting() {
  return {.name = "host", .help = "The server's name or IP address.", .required = true, .guards_secret = true};
}

Setting port_setting(std::string_view fallback) {
  return {.name = "port",
          .type = SettingType::integer,
          .help = "The server's port.",
          .fallback = fallback,
          .least = 1,
          .most = 65'535,
          .guards_secret = true};
}

Setting user_setting() {
  return {.name = "user", .help = "The name to sign in with.", .required = true, .guards_secret = true};
}

Setting password_setting() { return {.name = "password", .help = "The user's password.", .secret = true}; }

void prepare_host(Json& settings) {
  const std::string host = ascii_lower(trim(settings["host"].get<std::string>()));
  // An IPv6 address has several colons. A single one stands before a port.
  if (host.empty() || host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:") != std::string::npos ||
      std::ranges::count(host, ':') == 1) {
    fail_setting("host", "is not a server's name or IP address.",
                 "Give that alone, such as files.example.com. The port and the user have settings of their own.");
  }
  settings["host"] = host;
}

}  // namespace sheaf
