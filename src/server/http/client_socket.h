// cpp-httplib bounds each wait for a client, but not their sum: one that sends a byte now and then would keep its
// thread for ever. So its streams are replaced by this one.
#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>

struct ssl_st;
struct ssl_ctx_st;

namespace sheaf::server {

using TlsContext = std::shared_ptr<ssl_ctx_st>;

TlsContext load_certificate(const std::string& certificate_file, const std::string& key_file);

// Waiting for the client uses up its `patience`, and every 16 KiB that move earn a second back.
class ClientSocket {
 public:
  // Owns the descriptor. `tls` may be null.
  ClientSocket(int descriptor, const TlsContext& tls, std::chrono::seconds patience, std::stop_token stop);
  ClientSocket(const ClientSocket&) = delete;
  ClientSocket& operator=(const ClientSocket&) = delete;
  ~ClientSocket();

  int descriptor() const { return descriptor_; }

  // False if none begins within `idle`.
  bool await_request(std::chrono::seconds idle);
  // As the system calls; -1 too once the patience is used up.
  ssize_t read(char* into, std::size_t size);
  ssize_t write(const char* bytes, std::size_t size);

  // Requested once the client has hung up, or the server stops.
  std::stop_token departure();

  // Ends the connection after this request. A little more is read and dropped, since closing a socket with unread
  // bytes can make the client lose the reply.
  void wind_down();
  bool is_winding_down() const { return winding_down_; }

 private:
  using Duration = std::chrono::steady_clock::duration;

  bool fill();
  ssize_t transfer(char* into, const char* from, std::size_t size);
  bool wait_for(short event);

  int descriptor_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> tls_;
  Duration patience_;
  Duration left_;
  std::stop_token stop_;
  std::array<char, 16 << 10> buffer_{};
  std::size_t next_ = 0;
  std::size_t end_ = 0;
  bool winding_down_ = false;
  std::size_t dropped_ = 0;
  std::stop_source departed_;
  std::jthread watcher_;  // Started by the first call of departure().
};

}  // namespace sheaf::server
