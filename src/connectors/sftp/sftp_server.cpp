#include "connectors/sftp/sftp_server.h"

#include <fmt/format.h>

#include <utility>

#include "base/error.h"
#include "base/json.h"
#include "connectors/json_reply.h"

namespace sheaf {
namespace {

// A server that shares no algorithm may hang up before its own list has been read. It is then known by talking to a
// client that offers the old ones, and once more not to one that does not.
std::unique_ptr<SftpSession> first_contact(const std::string& host, int port, bool legacy,
                                           const std::stop_token& stop) {
  const auto open = [&](bool with_old) { return std::make_unique<SftpSession>(host, port, nullptr, with_old, stop); };
  try {
    return open(legacy);
  } catch (const SftpLost& lost) {
    if (legacy || lost.is_mismatch || !lost.was_greeted) throw;
  }
  open(true);
  try {
    return open(false);
  } catch (SftpLost& lost) {
    lost.is_mismatch = true;
    throw;
  }
}

}  // namespace

SftpServer::SftpServer(const ConnectionAccess& access, std::string host_key)
    : access_(access),
      host_key_(std::move(host_key)),
      retrier_(access.shared, access.clock, retry_limits(access.person_waiting)) {}

HostKey SftpServer::host_key(const std::stop_token& stop) {
  HostKey key;
  retry([&] { key = connect(stop)->host_key(); }, stop);
  return key;
}

void SftpServer::use(const std::function<void(SftpSession&)>& work, const std::stop_token& stop) {
  const auto attempt = [&] {
    std::unique_ptr<SftpSession> session = take_session(stop);
    {
      const auto cancellable = session->break_on(stop);
      work(*session);
    }
    throw_if_cancelled(stop);
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(session));
  };
  retry(attempt, stop);
}

void SftpServer::retry(const std::function<void()>& attempt, const std::stop_token& stop) {
  const auto judged = [&]() -> HttpReply {
    try {
      attempt();
      return {};
    } catch (const SftpLost& lost) {
      throw_if_cancelled(stop);
      if (lost.is_mismatch) {
        fail("no_common_algorithm",
             fmt::format("the SFTP server has no algorithm in common with Sheaf ({}).", lost.problem),
             "Ask its administrator to enable a current one. Until then, legacy_algorithms: true adds SHA-1 and CBC.");
      }
      const std::scoped_lock lock(mutex_);
      idle_.clear();  // What broke one has most likely broken them all.
      return {.verdict = HttpReply::Verdict::failed_for_now, .problem = lost.problem};
    }
  };
  retrier_.run("the SFTP server", judged, stop);
}

std::unique_ptr<SftpSession> SftpServer::connect(const std::stop_token& stop) const {
  const std::string host = text_member(access_.settings, "host");
  const int port = access_.settings.value("port", 22);
  const bool legacy = access_.settings.value("legacy_algorithms", false);
  auto session = first_contact(host, port, legacy, stop);
  const HostKey shown = session->host_key();
  if (host_key_.empty() || shown.fingerprint == host_key_) return session;
  // A server has a key of each type and shows one. The pinned one may be another.
  for (const char* types : {"ecdsa-sha2-nistp256,ecdsa-sha2-nistp384,ecdsa-sha2-nistp521",
                            legacy ? "rsa-sha2-512,rsa-sha2-256,ssh-rsa" : "rsa-sha2-512,rsa-sha2-256"}) {
    try {
      session = std::make_unique<SftpSession>(host, port, types, legacy, stop);
      if (session->host_key().fingerprint == host_key_) return session;
    } catch (const SftpLost&) {
      continue;  // It has no key of these types.
    }
  }
  fail("host_key_changed",
       fmt::format("{} shows the host key {} ({}), and the connection is pinned to {}. Nothing was sent to it.", host,
                   shown.fingerprint, shown.type, host_key_),
       "Another machine may be posing as the server. Change host_key only if its administrator confirms the new key.",
       {}, {action_fix("Pin the new key", "connection edit", access_.name, {{"host_key", shown.fingerprint}})});
}

std::unique_ptr<SftpSession> SftpServer::take_session(const std::stop_token& stop) {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    std::unique_ptr<SftpSession> session = std::move(idle_.back());
    idle_.pop_back();
    return session;
  }
  if (host_key_.empty()) {
    fail("host_key_unknown", fmt::format("the connection {} does not know its server's host key yet.", access_.name),
         "Test the connection, which shows and pins it, or set host_key.", {},
         {action_fix("Test the connection", "connection test", access_.name)});
  }
  std::unique_ptr<SftpSession> session = connect(stop);
  const auto cancellable = session->break_on(stop);
  const bool is_key = text_member(access_.settings, "auth") == "key";
  session->sign_in(text_member(access_.settings, "user"), is_key, access_.secret(is_key ? "private_key" : "password"));
  return session;
}

}  // namespace sheaf
