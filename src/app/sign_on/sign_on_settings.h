#pragma once

// The variables SSO__..., which say who may sign in through a provider of OpenID Connect.

#include <optional>
#include <string>
#include <vector>

#include "base/calendar.h"

namespace sheaf {

struct SignOnSettings {
  enum class Provider { standard, entra, google };

  Provider provider = Provider::standard;
  std::string issuer;
  std::string client_id;
  std::string client_secret;
  std::string tenant;                // For Entra ID: the GUID in the issuer.
  std::vector<std::string> domains;  // For Google: those of the organisation, in lower case.
  std::string redirect_uri;
  std::string label;  // Completes "Sign in with".
  Micros session_lifetime = 0;
  bool is_only_way = false;  // Passwords are turned off.
};

// Nothing unless SSO__ISSUER is set. Values that cannot work, or that would let strangers in, are usage errors.
std::optional<SignOnSettings> sign_on_settings(const std::string& public_url);

}  // namespace sheaf
