#include "server/api/identity.h"

#include <fmt/format.h>

#include "app/sign_on/sign_on.h"
#include "base/base64.h"
#include "base/error.h"
#include "base/text.h"

namespace sheaf::server {
namespace {

// The prefix keeps other hosts of the domain, and plain HTTP, from setting it.
std::string cookie_name(const Services& services, std::string_view purpose) {
  return fmt::format("{}sheaf_{}", services.https ? "__Host-" : "", purpose);
}

std::optional<std::string> cookie_value(const Request& request, const std::string& name) {
  for (const std::string& cookie : split(request.header("Cookie"), ';')) {
    if (trim(cookie).starts_with(name + "=")) return std::string(trim(cookie).substr(name.size() + 1));
  }
  return std::nullopt;
}

std::pair<std::string, std::string> set_cookie(const Services& services, std::string_view purpose,
                                               const std::string& secret, Micros lifetime, std::string_view same_site) {
  return {"Set-Cookie",
          fmt::format("{}={}; Path=/; Max-Age={}; HttpOnly; SameSite={}{}", cookie_name(services, purpose), secret,
                      secret.empty() ? 0 : lifetime / kSecond, same_site, services.https ? "; Secure" : "")};
}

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
  if (const auto secret = cookie_value(request, cookie_name(services, "session")))
    return session_context(services.home, *secret);
  fail("not_signed_in", "the request has no token and no session.",
       "Sign in, or send the header `Authorization: Bearer TOKEN`.");
}

std::pair<std::string, std::string> session_cookie(const Services& services, const std::string& secret) {
  return set_cookie(services, "session", secret, kSessionLifetime, "Strict");
}

// Lax, because the page that sends it back is one that the provider's site has opened.
std::pair<std::string, std::string> sign_on_cookie(const Services& services, const std::string& secret) {
  return set_cookie(services, "sign_on", secret, kSignOnLifetime, "Lax");
}

std::string sign_on_secret(const Services& services, const Request& request) {
  return cookie_value(request, cookie_name(services, "sign_on")).value_or("");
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
