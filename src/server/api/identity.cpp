#include "server/api/identity.h"

#include <fmt/format.h>

#include "base/base64.h"
#include "base/error.h"
#include "base/text.h"

namespace sheaf::server {
namespace {

// The prefix keeps other hosts of the domain, and plain HTTP, from setting it.
std::string cookie_name(const Services& services) { return services.https ? "__Host-sheaf_session" : "sheaf_session"; }

std::string token_in(std::string_view authorization) {
  const std::size_t space = std::min(authorization.find(' '), authorization.size());
  const std::string scheme = ascii_lower(authorization.substr(0, space));
  const std::string_view value = trim(authorization.substr(space));
  if (scheme == "bearer") return std::string(value);
  if (scheme != "basic") return "";
  const std::string pair = from_base64(value);
  return pair.substr(pair.rfind(':') + 1);
}

}  // namespace

Context identify(const Services& services, const Request& request) {
  if (const std::string given = request.header("Authorization"); !given.empty()) {
    return token_context(services.home, token_in(given));
  }
  const std::string start = cookie_name(services) + "=";
  for (const std::string& cookie : split(request.header("Cookie"), ';')) {
    if (trim(cookie).starts_with(start)) return session_context(services.home, trim(cookie).substr(start.size()));
  }
  fail("not_signed_in", "the request has no token and no session.",
       "Sign in, or send the header `Authorization: Bearer TOKEN`.");
}

std::pair<std::string, std::string> session_cookie(const Services& services, const std::string& secret) {
  return {"Set-Cookie",
          fmt::format("{}={}; Path=/; Max-Age={}; HttpOnly; SameSite=Strict{}", cookie_name(services), secret,
                      secret.empty() ? 0 : kSessionLifetime / kSecond, services.https ? "; Secure" : "")};
}

void refuse_cross_site(const Request& request) {
  // Browsers send Sec-Fetch-Site only to HTTPS and loopback addresses, and Origin with every change.
  const std::string site = request.header("Sec-Fetch-Site");
  const std::string origin = request.header("Origin");
  if (site.empty() ? origin.empty() || origin.ends_with("://" + request.header("Host")) : site == "same-origin") return;
  fail("cross_site", "a page of another site sent this request.",
       "Use Sheaf's own pages. A proxy in front of Sheaf must pass on the Host header.");
}

}  // namespace sheaf::server
