#include "server/http/client_socket.h"

#include <fcntl.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "server/http/listener.h"

namespace sheaf::server {
namespace {

[[noreturn]] void fail_certificate(const std::string& file) {
  const unsigned long code = ::ERR_get_error();
  const char* reason = ::ERR_reason_error_string(code);
  throw CertificateError(file + ": " +
                         (ERR_SYSTEM_ERROR(code) ? std::generic_category().message(ERR_GET_REASON(code))
                          : reason != nullptr    ? reason
                                                 : "unreadable"));
}

}  // namespace

TlsContext load_certificate(const std::string& certificate_file, const std::string& key_file) {
  TlsContext context(::SSL_CTX_new(::TLS_server_method()), ::SSL_CTX_free);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_ENABLE_PARTIAL_WRITE);
  if (::SSL_CTX_use_certificate_chain_file(context.get(), certificate_file.c_str()) != 1) {
    fail_certificate(certificate_file);
  }
  if (::SSL_CTX_use_PrivateKey_file(context.get(), key_file.c_str(), SSL_FILETYPE_PEM) != 1 ||
      ::SSL_CTX_check_private_key(context.get()) != 1) {
    fail_certificate(key_file);
  }
  return context;
}

ClientSocket::ClientSocket(int descriptor, const TlsContext& tls, std::chrono::seconds patience, std::stop_token stop)
    : descriptor_(descriptor),
      tls_(tls ? ::SSL_new(tls.get()) : nullptr, ::SSL_free),
      patience_(patience),
      left_(patience),
      stop_(std::move(stop)) {
  ::fcntl(descriptor_, F_SETFL, O_NONBLOCK);
  if (!tls) return;
  ::SSL_set_fd(tls_.get(), descriptor_);
  ::SSL_set_accept_state(tls_.get());  // The first read shakes hands.
}

ClientSocket::~ClientSocket() {
  if (tls_) ::SSL_shutdown(tls_.get());
  if (watcher_.joinable()) {
    ::shutdown(descriptor_, SHUT_RD);  // To its poll() this looks like a hang-up.
    watcher_.join();
  }
  ::close(descriptor_);
}

std::stop_token ClientSocket::departure() {
  if (watcher_.joinable()) return departed_.get_token();
  watcher_ = std::jthread([this] {
    const std::stop_callback on_stop(stop_, [this] { departed_.request_stop(); });
    pollfd watched{descriptor_, POLLRDHUP, 0};
    while (::poll(&watched, 1, -1) < 0 && errno == EINTR) continue;
    departed_.request_stop();
  });
  return departed_.get_token();
}

bool ClientSocket::await_request(std::chrono::seconds idle) {
  left_ = std::min<Duration>(idle, patience_);
  const bool begun = !stop_.stop_requested() && fill();
  left_ = patience_;
  return begun;
}

bool ClientSocket::fill() {
  constexpr std::size_t kMostDropped = 4 << 20;
  if (next_ < end_) return true;
  if (dropped_ > kMostDropped) return false;
  const ssize_t count = transfer(buffer_.data(), nullptr, buffer_.size());
  next_ = 0;
  end_ = static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  if (winding_down_) dropped_ += end_;
  return count > 0;
}

ssize_t ClientSocket::read(char* into, std::size_t size) {
  if (!fill()) return -1;
  const std::size_t count = std::min(size, end_ - next_);
  std::copy_n(buffer_.data() + next_, count, into);
  next_ += count;
  return static_cast<ssize_t>(count);
}

ssize_t ClientSocket::write(const char* bytes, std::size_t size) { return transfer(nullptr, bytes, size); }

void ClientSocket::wind_down() { winding_down_ = true; }

ssize_t ClientSocket::transfer(char* into, const char* from, std::size_t size) {
  constexpr ssize_t kBytesPerSecond = 16 << 10;
  const int most = static_cast<int>(std::min<std::size_t>(size, 1 << 20));
  while (true) {
    ssize_t count = 0;
    short needed = 0;
    if (tls_) {
      ::ERR_clear_error();
      const int result = into != nullptr ? ::SSL_read(tls_.get(), into, most) : ::SSL_write(tls_.get(), from, most);
      const int error = ::SSL_get_error(tls_.get(), result);
      if (error == SSL_ERROR_WANT_READ) needed = POLLIN;
      if (error == SSL_ERROR_WANT_WRITE) needed = POLLOUT;
      count = result;
    } else {
      count = into != nullptr ? ::recv(descriptor_, into, most, 0) : ::send(descriptor_, from, most, MSG_NOSIGNAL);
      if (count < 0 && (errno == EAGAIN || errno == EINTR)) needed = into != nullptr ? POLLIN : POLLOUT;
    }
    if (count > 0) {
      left_ = std::min(patience_, left_ + Duration(std::chrono::seconds(1)) * count / kBytesPerSecond);
      return count;
    }
    if (needed == 0 || !wait_for(needed)) return -1;
  }
}

bool ClientSocket::wait_for(short event) {
  constexpr int kMillisecondsToNoticeStop = 200;
  while (left_ > Duration::zero() && !stop_.stop_requested()) {
    pollfd watched{descriptor_, event, 0};
    const auto start = std::chrono::steady_clock::now();
    const int ready = ::poll(&watched, 1, kMillisecondsToNoticeStop);
    left_ -= std::chrono::steady_clock::now() - start;
    if (ready > 0) return true;
  }
  return false;
}

}  // namespace sheaf::server
