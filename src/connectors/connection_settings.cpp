#include "connectors/connection_settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/file.h"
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

Setting allow_write_setting() {
  return {.name = "allow_write",
          .type = SettingType::boolean,
          .help = "Let datasources deliver files through this connection. Without it, nothing is ever written.",
          .fallback = "false",
          .guards_secret = true};
}

std::string host_and_port(const Json& settings, int default_port) {
  return fmt::format("{}:{}", settings.value("host", ""), settings.value("port", default_port));
}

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

void take_key_file(Json& settings, const std::string& secret, std::string_view mark) {
  const std::string name = secret + "_file";
  if (!settings.contains(name)) return;
  if (settings.contains(secret))
    fail_setting(name, fmt::format("is given together with {}.", secret), "Give one of them.");
  const std::string path = settings[name];
  // The key itself, given by mistake, must not come back in a message about a missing file.
  if (path.contains(mark))
    fail_setting(name, "holds a key, not a file's name.", fmt::format("Give that as {}.", secret));
  settings[secret] = read_small_file(path, 1 << 20);
  settings.erase(name);
}

void trim_pasted(Json& settings, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (settings.contains(name)) settings[name] = std::string(trim(settings[name].get_ref<const std::string&>()));
  }
}

}  // namespace sheaf
