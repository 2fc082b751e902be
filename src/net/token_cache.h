#pragma once

#include <functional>
#include <mutex>
#include <stop_token>
#include <string>

#include "base/clock.h"
#include "net/shared_state.h"

namespace sheaf {

// A connection's access token, reused by threads and processes until a minute before it expires.
class TokenCache {
 public:
  using SignIn = std::function<AccessToken(const std::stop_token&)>;

  // `audience` must differ whenever a token would: by service, and by who signs in.
  TokenCache(SharedState& shared, Clock& clock, std::string audience, SignIn sign_in);

  // A token other than `refused`. When several workers are refused at once, one of them signs in for all.
  std::string get(const std::stop_token& stop, const std::string& refused = {});

  // Signs in even if a good token is stored, to prove that the secret still works.
  void renew(const std::stop_token& stop);

 private:
  void sign_in(const std::stop_token& stop);

  SharedState& shared_;
  Clock& clock_;
  std::string audience_;
  SignIn sign_in_;
  std::mutex mutex_;
  AccessToken token_;
};

}  // namespace sheaf
