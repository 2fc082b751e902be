#pragma once

#include <sys/socket.h>
#include <unistd.h>

#include <stop_token>

#include "base/file.h"

namespace sheaf {

// Lets a cancellation end a library's blocking call, by shutting down the socket that it waits on.
class SocketBreaker {
 public:
  // With a descriptor of its own, which stays this socket's after the library has closed the other.
  explicit SocketBreaker(int socket) : socket_(::dup(socket), "a socket") {}

  void trip() const { ::shutdown(socket_.descriptor(), SHUT_RDWR); }

  // Acts for as long as the result lives.
  auto on(const std::stop_token& stop) const {
    return std::stop_callback(stop, [this] { trip(); });
  }

 private:
  File socket_;
};

}  // namespace sheaf
