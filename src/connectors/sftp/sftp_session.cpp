#include "connectors/sftp/sftp_session.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <libssh/libssh.h>
#include <libssh/sftp.h>
#include <poll.h>

#include <algorithm>
#include <deque>
#include <new>
#include <utility>

#include "base/clock.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "connectors/file_store.h"
#include "net/http.h"

namespace sheaf {
namespace {

// Every server takes requests of this size. Many are sent before the first reply, or distance would set the speed.
constexpr std::int64_t kSftpChunkBytes = 32 << 10;
constexpr std::size_t kSftpChunksAhead = 64;

template <auto Free>
struct Freed {
  void operator()(auto* pointer) const { Free(pointer); }
};
using SshKey = std::unique_ptr<ssh_key_struct, Freed<ssh_key_free>>;
using SshText = std::unique_ptr<char, Freed<ssh_string_free_char>>;
using SftpFile = std::unique_ptr<sftp_file_struct, Freed<sftp_close>>;
using SftpFolder = std::unique_ptr<sftp_dir_struct, Freed<sftp_closedir>>;
using SftpAttributes = std::unique_ptr<sftp_attributes_struct, Freed<sftp_attributes_free>>;
using SftpRequest = std::unique_ptr<sftp_aio_struct, Freed<sftp_aio_free>>;

SshKey parse_private_key(const std::string& text) {
  // Without this, the library would ask for a passphrase on the terminal.
  const ssh_auth_callback no_passphrase = [](const char*, char*, std::size_t, int, int, void*) { return -1; };
  ssh_key key = nullptr;
  ssh_pki_import_privkey_base64((std::string(trim(text)) + "\n").c_str(), nullptr, no_passphrase, nullptr, &key);
  return SshKey(key);
}

bool has_attributes(const sftp_attributes_struct& attributes, std::uint32_t flags) {
  return (attributes.flags & flags) == flags;
}

// The library frees a request when it is waited for.
sftp_aio take_oldest(std::deque<SftpRequest>& requests) {
  sftp_aio oldest = requests.front().release();
  requests.pop_front();
  return oldest;
}

}  // namespace

bool is_usable_private_key(const std::string& text) { return parse_private_key(text) != nullptr; }

SftpSession::SftpSession(const std::string& host, int port, const char* key_types, bool legacy,
                         const std::stop_token& stop)
    : host_(fmt::format("{}:{}", host, port)), ssh_(ssh_new(), &ssh_free), sftp_(nullptr, &sftp_free) {
  if (!ssh_) throw std::bad_alloc();
  const auto set = [&](ssh_options_e option, const void* value) {
    if (ssh_options_set(ssh_.get(), option, value) != SSH_OK) lose();
  };
  const bool no = false;
  const int yes = 1;
  const long timeout = http_timeout_seconds();
  set(SSH_OPTIONS_PROCESS_CONFIG, &no);
  for (const auto own_file : {SSH_OPTIONS_SSH_DIR, SSH_OPTIONS_KNOWNHOSTS, SSH_OPTIONS_GLOBAL_KNOWNHOSTS}) {
    set(own_file, "/dev/null");
  }
  set(SSH_OPTIONS_HOST, host.c_str());
  set(SSH_OPTIONS_PORT, &port);
  set(SSH_OPTIONS_TIMEOUT, &timeout);
  set(SSH_OPTIONS_NODELAY, &yes);
  if (legacy) {
    // The plus adds them after the defaults, so a server that knows better ones still gets those.
    set(SSH_OPTIONS_KEY_EXCHANGE,
        "+diffie-hellman-group-exchange-sha1,diffie-hellman-group14-sha1,diffie-hellman-group1-sha1");
    for (const auto keys : {SSH_OPTIONS_HOSTKEYS, SSH_OPTIONS_PUBLICKEY_ACCEPTED_TYPES}) set(keys, "+ssh-rsa");
    for (const auto ciphers : {SSH_OPTIONS_CIPHERS_C_S, SSH_OPTIONS_CIPHERS_S_C})
      set(ciphers, "+aes256-cbc,aes192-cbc,aes128-cbc,3des-cbc");
    for (const auto checks : {SSH_OPTIONS_HMAC_C_S, SSH_OPTIONS_HMAC_S_C})
      set(checks, "+hmac-sha1-etm@openssh.com,hmac-sha1");
  }
  if (key_types != nullptr) set(SSH_OPTIONS_HOSTKEYS, key_types);
  connect(stop);
}

SftpSession::~SftpSession() {
  sftp_.reset();
  ssh_disconnect(ssh_.get());
}

void SftpSession::connect(const std::stop_token& stop) {
  const Micros deadline = system_clock().monotonic() + std::min<Micros>(http_timeout_seconds(), 30) * kSecond;
  ssh_set_blocking(ssh_.get(), 0);
  for (int state = 0; (state = ssh_connect(ssh_.get())) != SSH_OK;) {
    if (state != SSH_AGAIN) lose();
    throw_if_cancelled(stop);
    if (system_clock().monotonic() > deadline) throw SftpLost{host_ + ": no SSH server answered in time"};
    pollfd socket{.fd = ssh_get_fd(ssh_.get()), .events = POLLIN};
    ::poll(&socket, 1, 20);
  }
  ssh_set_blocking(ssh_.get(), 1);
  breaker_.emplace(ssh_get_fd(ssh_.get()));
}

HostKey SftpSession::host_key() const {
  ssh_key shown = nullptr;
  if (ssh_get_server_publickey(ssh_.get(), &shown) != SSH_OK) lose();
  const SshKey key(shown);
  unsigned char* hash = nullptr;
  std::size_t length = 0;
  if (ssh_get_publickey_hash(key.get(), SSH_PUBLICKEY_HASH_SHA256, &hash, &length) != 0) lose();
  const SshText fingerprint(ssh_get_fingerprint_hash(SSH_PUBLICKEY_HASH_SHA256, hash, length));
  ssh_clean_pubkey_hash(&hash);
  if (!fingerprint) throw std::bad_alloc();
  return {fingerprint.get(), ssh_key_type_to_char(ssh_key_type(key.get()))};
}

void SftpSession::sign_in(const std::string& user, bool is_key, const std::string& secret) {
  const int outcome = is_key ? ssh_userauth_publickey(ssh_.get(), user.c_str(), parse_private_key(secret).get())
                             : sign_in_with_password(user, secret);
  if (outcome == SSH_AUTH_ERROR || outcome == SSH_AUTH_AGAIN) lose();
  if (outcome != SSH_AUTH_SUCCESS) {
    const int method = is_key ? SSH_AUTH_METHOD_PUBLICKEY : SSH_AUTH_METHOD_PASSWORD | SSH_AUTH_METHOD_INTERACTIVE;
    const char* kind = is_key ? "private_key" : "password";
    const bool is_offered = (ssh_userauth_list(ssh_.get(), nullptr) & method) != 0;
    fail("sign_in_refused", fmt::format("{} refused the {} of the user {}.", host_, kind, in_quotes(user)),
         outcome == SSH_AUTH_PARTIAL ? "It wants a second proof as well. Ask for an account that needs only one."
         : is_offered                ? fmt::format("Check user and {}.", kind)
                      : fmt::format("It takes no {}. Give a {}.", kind, is_key ? "password" : "private_key"));
  }
  sftp_.reset(sftp_new(ssh_.get()));
  if (sftp_ && sftp_init(sftp_.get()) == SSH_OK) return;
  if (ssh_get_error_code(ssh_.get()) != SSH_REQUEST_DENIED) lose();
  fail("request_refused", fmt::format("{} lets {} in, but offers no SFTP.", host_, in_quotes(user)),
       "Ask its administrator to allow SFTP for this user.");
}

// Many servers take a password only as the answer to a prompt, which RFC 4256 calls keyboard-interactive.
int SftpSession::sign_in_with_password(const std::string& user, const std::string& password) {
  ssh_session ssh = ssh_.get();
  int outcome = ssh_userauth_password(ssh, user.c_str(), password.c_str());
  if (outcome != SSH_AUTH_DENIED || (ssh_userauth_list(ssh, nullptr) & SSH_AUTH_METHOD_INTERACTIVE) == 0)
    return outcome;
  constexpr int kMostRounds = 5;  // A round may hold only a notice, and no prompt.
  bool has_answered = false;
  for (int round = 0; round < kMostRounds; ++round) {
    outcome = ssh_userauth_kbdint(ssh, user.c_str(), nullptr);
    if (outcome != SSH_AUTH_INFO) return outcome;
    const int prompts = ssh_userauth_kbdint_getnprompts(ssh);
    if (prompts == 0) continue;
    char is_echoed = 0;
    ssh_userauth_kbdint_getprompt(ssh, 0, &is_echoed);
    // Any other question asks for something else, such as a one-time code.
    if (prompts > 1 || is_echoed != 0 || std::exchange(has_answered, true)) return SSH_AUTH_PARTIAL;
    ssh_userauth_kbdint_setanswer(ssh, 0, password.c_str());
  }
  return SSH_AUTH_DENIED;
}

SftpEntry SftpSession::entry_of(const sftp_attributes_struct& attributes, const std::string& path) {
  using enum SftpEntry::Kind;
  // The kind is among the bits of the permissions. Some servers send none, and others leave those bits out.
  const bool has_kind =
      has_attributes(attributes, SSH_FILEXFER_ATTR_PERMISSIONS) && (attributes.permissions & SSH_S_IFMT) != 0;
  return {.kind = !has_kind                                        ? find_kind(path)
                  : attributes.type == SSH_FILEXFER_TYPE_REGULAR   ? file
                  : attributes.type == SSH_FILEXFER_TYPE_DIRECTORY ? folder
                  : attributes.type == SSH_FILEXFER_TYPE_SYMLINK   ? link
                                                                   : other,
          .size = std::max<std::int64_t>(static_cast<std::int64_t>(attributes.size), 0),
          .modified_at = attributes.mtime * kSecond,
          .has_size_and_time = has_attributes(attributes, SSH_FILEXFER_ATTR_SIZE | SSH_FILEXFER_ATTR_ACMODTIME)};
}

// Tries what the server allows at the path. What cannot be told is an Error, so that no file is passed over.
SftpEntry::Kind SftpSession::find_kind(const std::string& path) {
  using enum SftpEntry::Kind;
  if (const SshText target{sftp_readlink(fresh_sftp(), path.c_str())}) return link;
  // Some servers open anything as a folder, and fail only on reading it.
  if (const SftpFolder opened{sftp_opendir(fresh_sftp(), path.c_str())}) {
    if (SftpAttributes(sftp_readdir(sftp_.get(), opened.get())) || sftp_dir_eof(opened.get()) != 0) return folder;
  }
  if (const SftpFile opened{sftp_open(fresh_sftp(), path.c_str(), O_RDONLY, 0)}) return file;
  if (found_nothing()) return other;
  refuse("read", path);
}

std::optional<std::string> SftpSession::resolve_links(const std::string& path) {
  const SshText resolved(sftp_canonicalize_path(fresh_sftp(), path.c_str()));
  if (resolved) return resolved.get();
  if (found_nothing()) return std::nullopt;
  refuse("look for", path);
}

std::optional<SftpEntry> SftpSession::examine(const std::string& path) {
  const SftpAttributes attributes(sftp_lstat(fresh_sftp(), path.c_str()));
  if (attributes) return entry_of(*attributes, path);
  if (found_nothing()) return std::nullopt;
  refuse("look for", path);
}

std::optional<std::vector<SftpEntry>> SftpSession::list(const std::string& folder) {
  const SftpFolder opened(sftp_opendir(fresh_sftp(), folder.c_str()));
  if (!opened && found_nothing()) return std::nullopt;
  if (!opened) refuse("list", folder);
  std::vector<SftpEntry> entries;
  while (const SftpAttributes attributes{sftp_readdir(sftp_.get(), opened.get())}) {
    const std::string name = attributes->name != nullptr ? attributes->name : "";
    if (name.empty() || name == "." || name == ".." || name.contains('/')) continue;
    // A server may tell more about one file than it does in a listing.
    const std::string path = child_path(folder, name);
    const bool is_whole = has_attributes(
        *attributes, SSH_FILEXFER_ATTR_PERMISSIONS | SSH_FILEXFER_ATTR_SIZE | SSH_FILEXFER_ATTR_ACMODTIME);
    std::optional<SftpEntry> entry = is_whole ? entry_of(*attributes, path) : examine(path);
    if (entry) entries.emplace_back(std::move(*entry)).name = name;
  }
  if (sftp_dir_eof(opened.get()) == 0) refuse("list", folder);
  return entries;
}

bool SftpSession::download(const std::string& path, std::int64_t expected_size, std::int64_t enough, const File& into) {
  const SftpFile file(sftp_open(fresh_sftp(), path.c_str(), O_RDONLY, 0));
  if (!file && found_nothing()) return false;
  if (!file) refuse("read", path);
  std::vector<char> chunk(kSftpChunkBytes);
  std::deque<SftpRequest> requests;
  const auto receive = [&] {
    sftp_aio request = take_oldest(requests);
    const ssize_t count = sftp_aio_wait_read(&request, chunk.data(), chunk.size());
    if (count < 0) refuse("read", path);
    return count;
  };
  for (std::int64_t asked = 0, received = 0;;) {
    while (requests.empty() || (requests.size() < kSftpChunksAhead && asked < expected_size)) {
      sftp_aio request = nullptr;
      sftp_seek64(file.get(), asked);
      if (sftp_aio_begin_read(file.get(), chunk.size(), &request) < 0) lose();
      requests.emplace_back(request);
      asked += kSftpChunkBytes;
    }
    const ssize_t count = receive();
    into.write({chunk.data(), static_cast<std::size_t>(count)});
    received += count;
    limits().file_bytes.check(received, "the size of the file");
    if (count == kSftpChunkBytes && received < enough) continue;
    // A short reply need not be the end, and those behind it would leave a gap.
    while (!requests.empty()) receive();
    if (count == 0 || received >= enough) return true;
    asked = received;
  }
}

void SftpSession::make_folder(const std::string& path) {
  if (sftp_mkdir(fresh_sftp(), path.c_str(), 0777) == 0) return;
  if (sftp_get_error(sftp_.get()) != SSH_FX_FILE_ALREADY_EXISTS) refuse("make the folder", path);
}

void SftpSession::upload(const File& content, const std::string& new_path) {
  SftpFile file(sftp_open(fresh_sftp(), new_path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666));
  if (!file) refuse("write", new_path);
  std::vector<char> chunk(kSftpChunkBytes);
  std::deque<SftpRequest> requests;
  const auto confirm = [&] {
    sftp_aio request = take_oldest(requests);
    if (sftp_aio_wait_write(&request) < 0) refuse("write", new_path);
  };
  for (std::int64_t sent = 0; const std::size_t count = content.read_at(sent, chunk);) {
    sftp_aio request = nullptr;
    const ssize_t taken = sftp_aio_begin_write(file.get(), chunk.data(), count, &request);
    if (taken <= 0) lose();
    requests.emplace_back(request);
    sent += taken;
    if (requests.size() == kSftpChunksAhead) confirm();
  }
  while (!requests.empty()) confirm();
  const bool can_sync = sftp_extension_supported(sftp_.get(), "fsync@openssh.com", "1") != 0;
  if ((can_sync && sftp_fsync(file.get()) != 0) || sftp_close(file.release()) != 0) refuse("write", new_path);
}

bool SftpSession::can_replace() const {
  return sftp_extension_supported(sftp_.get(), "posix-rename@openssh.com", "1") != 0;
}

void SftpSession::rename(const std::string& path, const std::string& new_path) {
  if (sftp_rename(fresh_sftp(), path.c_str(), new_path.c_str()) != 0) refuse("write", new_path);
}

void SftpSession::remove(const std::string& path) { sftp_unlink(sftp_.get(), path.c_str()); }

// The library keeps the last status that the server sent, which must not pass for that of a request with no reply.
sftp_session_struct* SftpSession::fresh_sftp() {
  sftp_->errnum = SSH_FX_OK;
  return sftp_.get();
}

bool SftpSession::found_nothing() const {
  return sftp_get_error(sftp_.get()) == SSH_FX_NO_SUCH_FILE || sftp_get_error(sftp_.get()) == SSH_FX_NO_SUCH_PATH;
}

void SftpSession::lose() const {
  if (breaker_) breaker_->trip();  // Or closing files would wait for a silent server again.
  const std::string_view reason = ssh_get_error(ssh_.get());
  throw SftpLost{fmt::format("{}: {}", host_, reason.empty() ? "the connection broke" : reason),
                 reason.contains("no match for method"), ssh_get_serverbanner(ssh_.get()) != nullptr};
}

void SftpSession::refuse(std::string_view action, const std::string& path) const {
  // That is how the library begins the message of a status that came from the server.
  constexpr std::string_view kFromServer = "SFTP server: ";
  const std::string_view reason = ssh_get_error(ssh_.get());
  const int status = sftp_get_error(sftp_.get());
  if (status == SSH_FX_OK || status == SSH_FX_EOF || !reason.starts_with(kFromServer) ||
      ssh_is_connected(ssh_.get()) == 0) {
    lose();
  }
  if (status == SSH_FX_PERMISSION_DENIED) {
    fail("access_denied", fmt::format("{} does not allow this user to {} {}.", host_, action, path),
         "Ask its administrator for that permission.");
  }
  fail("request_refused",
       fmt::format("{} could not {} {} ({}).", host_, action, path, reason.substr(kFromServer.size())),
       "Check the path, and that the server has space.");
}

}  // namespace sheaf
