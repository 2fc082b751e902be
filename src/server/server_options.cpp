#include "server/server_options.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <utility>

#include "base/environment.h"
#include "base/error.h"
#include "base/text.h"
#include "net/url.h"

namespace sheaf::server {
namespace {

std::string configured_public_url() {
  std::string address = environment_text("SERVER__PUBLIC_URL").value_or("");
  if (address.empty()) return address;
  const auto url = parse_url(address);
  if (!url || url->path != "/" || !url->query.empty() || !url->fragment.empty()) {
    fail_usage("bad_environment", fmt::format("SERVER__PUBLIC_URL is {}.", in_quotes(address)),
               "Give an address with no path, like https://sheaf.example.com.");
  }
  if (address.ends_with('/')) address.pop_back();
  return ascii_lower(address);
}

std::vector<std::string> configured_proxies() {
  std::vector<std::string> proxies;
  for (const std::string& part : split(environment_text("SERVER__TRUSTED_PROXIES").value_or(""), ',')) {
    if (trim(part).empty()) continue;
    const std::string& address = proxies.emplace_back(trim(part));
    in6_addr parsed{};
    if (::inet_pton(address.contains(':') ? AF_INET6 : AF_INET, address.c_str(), &parsed) != 1) {
      fail_usage("bad_environment", fmt::format("SERVER__TRUSTED_PROXIES holds {}.", in_quotes(address)),
                 "Give IP addresses, with commas between them.");
    }
  }
  return proxies;
}

}  // namespace

ServerOptions server_options(std::string host, int port) {
  ListenOptions listen{
      .host = std::move(host),
      .port = port,
      .certificate_file = environment_text("SERVER__TLS_CERTIFICATE_FILE").value_or(""),
      .key_file = environment_text("SERVER__TLS_KEY_FILE").value_or(""),
      .patience = std::chrono::seconds(environment_integer("SERVER__CLIENT_TIMEOUT_SECONDS", 30, 1, 3600)),
      .most_connections = static_cast<int>(environment_integer("SERVER__MAX_CONNECTIONS", 512, 1, 10'000))};
  if (listen.certificate_file.empty() != listen.key_file.empty()) {
    fail_usage("bad_environment", "only one of SERVER__TLS_CERTIFICATE_FILE and SERVER__TLS_KEY_FILE is set.",
               "Set both, or neither. They may name the same file.");
  }
  return {std::move(listen), configured_public_url(), configured_proxies(),
          environment_integer("SERVER__MAX_BODY_BYTES", 4 << 20, 1 << 10, 1 << 30),
          sign_on_settings(configured_public_url())};
}

}  // namespace sheaf::server
