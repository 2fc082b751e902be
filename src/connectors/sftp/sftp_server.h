// The server of an sftp connection: checks its host key, signs in, and keeps sessions open for the next request.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "connectors/connection.h"
#include "connectors/sftp/sftp_session.h"
#include "net/retry.h"

namespace sheaf {

// Safe to share between threads.
class SftpServer {
 public:
  // No secret goes to a server that does not show the key with this fingerprint.
  SftpServer(const ConnectionAccess& access, std::string host_key);

  // The key that it shows, which must be the pinned one if there is one. It does not sign in.
  HostKey host_key(const std::stop_token& stop);

  // Gives `work` a session that is signed in. When the connection breaks, it starts again under the retry policy.
  void use(const std::function<void(SftpSession&)>& work, const std::stop_token& stop);
  // The same for work that has a result.
  template <class Work>
  auto ask(const Work& work, const std::stop_token& stop) {
    std::invoke_result_t<Work, SftpSession&> result{};
    use([&](SftpSession& session) { result = work(session); }, stop);
    return result;
  }

 private:
  void retry(const std::function<void()>& attempt, const std::stop_token& stop);
  std::unique_ptr<SftpSession> connect(const std::stop_token& stop) const;
  std::unique_ptr<SftpSession> take_session(const std::stop_token& stop);

  const ConnectionAccess& access_;
  std::string host_key_;
  Retrier retrier_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<SftpSession>> idle_;
};

}  // namespace sheaf
