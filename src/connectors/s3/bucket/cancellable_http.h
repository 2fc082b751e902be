// The AWS SDK looks for a cancellation only when bytes move, so a silent server would hold a run until its time limit.
#pragma once

#include <stop_token>

namespace sheaf {

// Gives the SDK an HTTP client that also looks while it waits. Call it once, before any S3 client is made.
void use_cancellable_http();

// While it lives, `stop` ends the SDK's requests on this thread.
class CancelRequestsOn {
 public:
  explicit CancelRequestsOn(const std::stop_token& stop);
  CancelRequestsOn(const CancelRequestsOn&) = delete;
  CancelRequestsOn& operator=(const CancelRequestsOn&) = delete;
  ~CancelRequestsOn();
};

}  // namespace sheaf
