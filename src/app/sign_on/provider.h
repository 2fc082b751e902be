#pragma once

// The requests to a provider of OpenID Connect: the authorization code flow, with PKCE.

#include <mutex>
#include <stop_token>
#include <string>
#include <string_view>

#include "app/sign_on/id_token.h"
#include "base/clock.h"
#include "net/http.h"

namespace sheaf {

// What ties the provider's answer to one attempt by one browser.
struct SignOnProofs {
  std::string state;
  std::string nonce;
  std::string verifier;
};

// Safe to share between threads.
class SignOnProvider {
 public:
  SignOnProvider(SignOnSettings settings, Clock& clock) : settings_(std::move(settings)), clock_(clock) {}

  const SignOnSettings& settings() const { return settings_; }
  // The page on which the user signs in.
  std::string page(const SignOnProofs& proofs, const std::stop_token& stop);
  // Who has signed in. `query` is the one with which the browser came back.
  Identity identify(std::string_view query, const SignOnProofs& proofs, const std::stop_token& stop);

 private:
  struct Fetched {
    Json document;
    Micros at = 0;
  };

  Json fetch(Fetched& last, const std::string& url, Micros reused_for, const std::stop_token& stop);
  Json metadata(const std::stop_token& stop);
  std::string endpoint(const Json& metadata, const char* name) const;
  Json redeem(const Json& metadata, const std::string& code, const std::string& verifier, const std::stop_token& stop);
  void add_user_info(Json& claims, const std::string& url, const std::string& token, const std::stop_token& stop);

  SignOnSettings settings_;
  Clock& clock_;
  Http http_;
  std::mutex mutex_;
  Fetched metadata_;
  Fetched keys_;
};

}  // namespace sheaf
