#pragma once

// Single sign-on, from the button to the session. An account is found by the provider's lasting ID alone, so a name or
// an email never leads to one that exists.

#include <memory>
#include <stop_token>
#include <string>

#include "app/accounts/sessions.h"
#include "app/sign_on/provider.h"

namespace sheaf {

inline constexpr Micros kSignOnLifetime = 10 * kMinute;

struct BegunSignOn {
  std::string address;  // Of the provider's page.
  std::string secret;   // For a cookie, which ties the attempt to this browser.
};

// `return_to` is a path of this server.
BegunSignOn begin_sign_on(Home& home, SignOnProvider& provider, const std::string& return_to,
                          const std::stop_token& stop);
// The same for a user who is signed in, and wants single sign-on to lead to this account from now on.
BegunSignOn begin_linking(const Context& context, SignOnProvider& provider, const std::stop_token& stop);

struct SignOnAnswer {
  std::string query;    // With which the browser came back.
  std::string secret;   // From its cookie.
  std::string address;  // The client's, for the audit log.
};

struct SignedOn {
  UserSession session;
  std::string return_to;
};

// Each attempt can be completed once. Someone new gets an account with no rights but those of their groups.
SignedOn complete_sign_on(const std::shared_ptr<Home>& home, SignOnProvider& provider, const SignOnAnswer& answer,
                          const std::stop_token& stop);

}  // namespace sheaf
