// The token format is the Fernet specification's: 0x80, a time, an IV, AES-128-CBC text, and an HMAC-SHA256 of those.
#include "store/secrets.h"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <stdexcept>
#include <utility>

#include "base/base64.h"
#include "base/clock.h"
#include "base/environment.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

namespace sheaf {
namespace {

constexpr char kFernetVersion = '\x80';
constexpr std::size_t kBlockBytes = 16;  // Also the size of the IV, and of each half of the key.
constexpr std::size_t kIvOffset = 9;
constexpr std::size_t kSignatureBytes = 32;

const unsigned char* bytes_of(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }
unsigned char* writable_bytes(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

std::string fernet_signature(std::string_view key, std::string_view message) {
  std::string signature(kSignatureBytes, '\0');
  if (!HMAC(EVP_sha256(), key.data(), kBlockBytes, bytes_of(message), message.size(), writable_bytes(signature),
            nullptr)) {
    throw std::runtime_error("OpenSSL has no HMAC-SHA256");
  }
  return signature;
}

std::optional<std::string> aes_cbc(bool encrypt, std::string_view key, std::string_view iv, std::string_view input) {
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> cipher(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  std::string output(input.size() + kBlockBytes, '\0');
  int size = 0;
  int last_size = 0;
  if (!EVP_CipherInit_ex(cipher.get(), EVP_aes_128_cbc(), nullptr, bytes_of(key) + kBlockBytes, bytes_of(iv),
                         encrypt) ||
      !EVP_CipherUpdate(cipher.get(), writable_bytes(output), &size, bytes_of(input), static_cast<int>(input.size())) ||
      !EVP_CipherFinal_ex(cipher.get(), writable_bytes(output) + size, &last_size)) {
    return std::nullopt;
  }
  output.resize(size + last_size);
  return output;
}

// So that the key file appears whole or not at all.
TemporaryFile draft_key_file(const std::string& path, const KeyRing& keys) {
  TemporaryFile draft(path);
  // Made anew, so that it never had a wider mode.
  ::unlink(draft.path().c_str());
  const File file = File::create(draft.path(), 0600);
  file.write(keys.text());
  file.sync();
  return draft;
}

void sync_folder_of(const std::string& path) { sync_path(path.substr(0, path.rfind('/') + 1)); }

}  // namespace

KeyRing::KeyRing(std::string_view text, const std::string& holder) {
  for (const std::string& line : split(trim(text), '\n')) {
    for (const std::string& word : split(line, ',')) keys_.push_back(from_base64(word));
  }
  if (keys_.empty() || std::ranges::any_of(keys_, [](const auto& key) { return key.size() != 2 * kBlockBytes; })) {
    fail("bad_fernet_key", fmt::format("{} does not hold a Fernet key.", holder),
         "A key is 32 bytes in base64, 44 characters. `openssl rand -base64 32` makes one.");
  }
}

KeyRing KeyRing::from_file(const std::string& path) {
  return ::access(path.c_str(), F_OK) == 0 ? KeyRing(read_small_file(path), path) : KeyRing();
}

KeyRing KeyRing::generate() {
  KeyRing ring;
  ring.keys_.push_back(random_bytes(2 * kBlockBytes));
  return ring;
}

KeyRing KeyRing::followed_by(const KeyRing& older, std::size_t most) const {
  KeyRing ring = *this;
  for (std::size_t i = 0; i < std::min(most, older.size()); ++i) ring.keys_.push_back(older.keys_[i]);
  return ring;
}

std::string KeyRing::text() const {
  std::string lines;
  for (const std::string& key : keys_) lines += base64url(key, /*padded=*/true) + "\n";
  return lines;
}

std::string KeyRing::encrypt(std::string_view secret) const {
  const std::string& key = keys_.at(0);
  std::string token(1, kFernetVersion);
  const Micros seconds = system_clock().now() / kSecond;
  for (int shift = 56; shift >= 0; shift -= 8) token += static_cast<char>(seconds >> shift);
  const std::string iv = random_bytes(kBlockBytes);
  token += iv + aes_cbc(true, key, iv, secret).value();
  return base64url(token + fernet_signature(key, token), /*padded=*/true);
}

std::optional<std::string> KeyRing::decrypt(std::string_view token) const {
  const std::string bytes = from_base64(token);
  if (bytes.size() < kIvOffset + 2 * kBlockBytes + kSignatureBytes || bytes[0] != kFernetVersion) return std::nullopt;
  const std::string_view message(bytes.data(), bytes.size() - kSignatureBytes);
  for (const std::string& key : keys_) {
    const std::string signature = fernet_signature(key, message);
    if (CRYPTO_memcmp(signature.data(), bytes.data() + message.size(), kSignatureBytes) != 0) continue;
    return aes_cbc(false, key, message.substr(kIvOffset), message.substr(kIvOffset + kBlockBytes));
  }
  return std::nullopt;
}

Secrets::Secrets(std::string key_path) : key_path_(std::move(key_path)) {}

KeyRing Secrets::keys() const {
  if (const auto text = environment_text(kKeyVariable)) return {*text, kKeyVariable};
  return KeyRing::from_file(key_path_);
}

std::string Secrets::key_file() const { return environment_text(kKeyVariable) ? "" : key_path_; }

void Secrets::replace_key_file(const KeyRing& keys) const {
  draft_key_file(key_path_, keys).move_to(key_path_);
  sync_folder_of(key_path_);
}

std::string Secrets::encrypt(std::string_view secret) const {
  if (const KeyRing ring = keys(); ring.size() != 0) return ring.encrypt(secret);
  if (key_path_.empty()) {
    fail("no_fernet_key", fmt::format("{} is not set, and with CATALOG__URL there is no key file.", kKeyVariable),
         "Set it to the same key on every machine. `openssl rand -base64 32` makes one.");
  }
  // Of two processes the first wins.
  const TemporaryFile draft = draft_key_file(key_path_, KeyRing::generate());
  if (::link(draft.path().c_str(), key_path_.c_str()) != 0 && errno != EEXIST) fail_system("create " + key_path_);
  sync_folder_of(key_path_);
  return keys().encrypt(secret);
}

}  // namespace sheaf
