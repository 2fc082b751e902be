// One SSH connection and its SFTP channel. It uses what the connection's settings say and nothing else: no
// configuration, known hosts, key or agent of the user's.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/calendar.h"
#include "base/file.h"
#include "connectors/socket_breaker.h"

struct ssh_session_struct;
struct sftp_attributes_struct;  // NOLINT(readability-identifier-naming): the library's name.
struct sftp_session_struct;     // NOLINT(readability-identifier-naming): the library's name.

namespace sheaf {

// Thrown when the connection broke or never came about, which a new one may cure.
struct SftpLost {
  std::string problem;
  bool is_mismatch = false;  // The two sides have no algorithm in common, so a new connection would fare no better.
  bool was_greeted = false;  // An SSH server did answer.
};

struct SftpEntry {
  enum class Kind { file, folder, link, other };

  std::string name;
  Kind kind = Kind::other;
  std::int64_t size = 0;
  Micros modified_at = 0;
  bool has_size_and_time = true;  // A server may leave out any attribute, which then reads as 0.
};

struct HostKey {
  std::string fingerprint;  // "SHA256:...", as ssh-keygen -l shows it.
  std::string type;
};

// Whether it is a private key that needs no passphrase.
bool is_usable_private_key(const std::string& text);

// For one thread at a time. Paths are the server's own. Nothing, or false, means that there is no such file.
class SftpSession {
 public:
  // Gets as far as the host key. `key_types` narrows which of its keys the server may show. With `legacy`, it also
  // offers algorithms that are no longer thought safe.
  SftpSession(const std::string& host, int port, const char* key_types, bool legacy, const std::stop_token& stop);
  ~SftpSession();

  // While the result lives, a cancellation breaks the connection.
  auto break_on(const std::stop_token& stop) const { return breaker_->on(stop); }

  HostKey host_key() const;
  // `secret` is the private key or the password.
  void sign_in(const std::string& user, bool is_key, const std::string& secret);

  std::optional<std::string> resolve_links(const std::string& path);
  // A link is not followed.
  std::optional<SftpEntry> examine(const std::string& path);
  std::optional<std::vector<SftpEntry>> list(const std::string& folder);
  // It may stop once it has `enough` bytes.
  bool download(const std::string& path, std::int64_t expected_size, std::int64_t enough, const File& into);

  // It is no error if the folder exists, since another delivery may have made it meanwhile.
  void make_folder(const std::string& path);
  void upload(const File& content, const std::string& new_path);
  // Whether rename() takes the place of an existing file.
  bool can_replace() const;
  void rename(const std::string& path, const std::string& new_path);
  // A failure is ignored.
  void remove(const std::string& path);

 private:
  void connect(const std::stop_token& stop);
  int sign_in_with_password(const std::string& user, const std::string& password);
  SftpEntry entry_of(const sftp_attributes_struct& attributes, const std::string& path);
  SftpEntry::Kind find_kind(const std::string& path);
  sftp_session_struct* fresh_sftp();
  bool found_nothing() const;
  [[noreturn]] void lose() const;
  // `action` reads "read".
  [[noreturn]] void refuse(std::string_view action, const std::string& path) const;

  std::string host_;
  std::unique_ptr<ssh_session_struct, void (*)(ssh_session_struct*)> ssh_;
  std::unique_ptr<sftp_session_struct, void (*)(sftp_session_struct*)> sftp_;
  std::optional<SocketBreaker> breaker_;
};

}  // namespace sheaf
