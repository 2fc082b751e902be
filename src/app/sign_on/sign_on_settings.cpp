#include "app/sign_on/sign_on_settings.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <array>
#include <utility>

#include "base/environment.h"
#include "base/error.h"
#include "base/text.h"
#include "net/url.h"

namespace sheaf {
namespace {

using Provider = SignOnSettings::Provider;

[[noreturn]] void refuse_variable(std::string_view name, std::string_view problem, std::string remedy) {
  fail_usage("bad_environment", fmt::format("{} {}.", name, problem), std::move(remedy));
}

std::string needed_variable(const char* name, const char* remedy) {
  std::string value(trim(environment_text(name).value_or("")));
  if (value.empty()) refuse_variable(name, "is not set, and single sign-on needs it", remedy);
  return value;
}

// The vendors' own hosts always get their checks, which SSO__PROVIDER cannot turn off.
Provider provider_at(const std::string& host) {
  if (host == "accounts.google.com") return Provider::google;
  if (host.contains("microsoftonline.") || host == "sts.windows.net") return Provider::entra;
  const std::string name = ascii_lower(environment_text("SSO__PROVIDER").value_or("standard"));
  if (name == "standard") return Provider::standard;
  if (name != "entra" && name != "google")
    refuse_variable("SSO__PROVIDER", "is " + in_quotes(name), "Give entra, google or standard.");
  return name == "entra" ? Provider::entra : Provider::google;
}

// Under `common` or `organizations`, every tenant in the world could sign in.
std::string entra_tenant(const Url& issuer) {
  static const RE2 kPath("/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/v2\\.0/?");
  constexpr std::string_view kPersonalAccounts = "9188040d-6c67-4c5b-b112-36a304b66dad";
  std::string tenant;
  if (!RE2::FullMatch(ascii_lower(issuer.path), kPath, &tenant) || tenant == kPersonalAccounts) {
    refuse_variable("SSO__ISSUER", "does not name one organisation's tenant by its ID",
                    "Give https://login.microsoftonline.com/TENANT/v2.0, with the Directory (tenant) ID as TENANT.");
  }
  return tenant;
}

std::vector<std::string> google_domains() {
  std::vector<std::string> domains;
  for (const std::string& domain : split(
           needed_variable("SSO__DOMAINS",
                           "Give your Workspace domains, such as acme.com. Google signs in anyone who has an account."),
           ',')) {
    if (!trim(domain).empty()) domains.push_back(ascii_lower(trim(domain)));
  }
  return domains;
}

bool is_only_way() {
  const std::string value = ascii_lower(environment_text("SSO__ONLY").value_or("false"));
  if (value != "true" && value != "false")
    refuse_variable("SSO__ONLY", "is " + in_quotes(value), "Give true or false.");
  return value == "true";
}

}  // namespace

std::optional<SignOnSettings> sign_on_settings(const std::string& public_url) {
  if (!environment_text("SSO__ISSUER") && !is_only_way()) return std::nullopt;
  needed_variable("SSO__ISSUER", "Give the provider's issuer, or leave SSO__ONLY out.");
  if (public_url.empty()) {
    refuse_variable("SERVER__PUBLIC_URL", "is not set, and single sign-on needs it",
                    "Give the address at which users open Sheaf, such as https://sheaf.example.com.");
  }
  constexpr const char* kFromRegistration = "Copy it from Sheaf's registration at the provider.";
  SignOnSettings settings{.issuer = service_address("SSO__ISSUER", ""),
                          .client_id = needed_variable("SSO__CLIENT_ID", kFromRegistration),
                          .client_secret = needed_variable("SSO__CLIENT_SECRET", kFromRegistration),
                          .redirect_uri = public_url + "/signed-on",
                          .session_lifetime = environment_integer("SSO__SESSION_HOURS", 12, 1, 336) * kHour,
                          .is_only_way = is_only_way()};
  const Url issuer = parse_url(settings.issuer).value();
  settings.provider = provider_at(issuer.host);
  if (settings.provider == Provider::entra) {
    settings.tenant = entra_tenant(issuer);
    settings.issuer = ascii_lower(settings.issuer);
  }
  if (settings.provider == Provider::google) settings.domains = google_domains();
  constexpr std::array kLabels = {"single sign-on", "Microsoft", "Google"};
  settings.label = environment_text("SSO__NAME").value_or(kLabels.at(std::to_underlying(settings.provider)));
  return settings;
}

}  // namespace sheaf
