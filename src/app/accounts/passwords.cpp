#include "app/accounts/passwords.h"

#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <new>

#include "base/error.h"

namespace sheaf {
namespace {

constexpr std::ptrdiff_t kLeastPasswordCharacters = 8;
constexpr std::size_t kMostPasswordBytes = 1024;

// One at a time, so that a crowd signing in cannot take all the memory and every core.
std::unique_lock<std::mutex> turn_to_hash() {
  static std::mutex mutex;
  if (sodium_init() < 0) fail_system("start libsodium");
  return std::unique_lock(mutex);
}

std::string argon2id(const std::string& password) {
  const auto turn = turn_to_hash();
  std::array<char, crypto_pwhash_argon2id_STRBYTES> hash{};
  if (crypto_pwhash_argon2id_str(hash.data(), password.data(), password.size(),
                                 crypto_pwhash_argon2id_OPSLIMIT_INTERACTIVE,
                                 crypto_pwhash_argon2id_MEMLIMIT_INTERACTIVE) != 0) {
    throw std::bad_alloc();
  }
  return hash.data();
}

}  // namespace

std::string hash_new_password(const std::string& password) {
  const auto characters = std::ranges::count_if(password, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
  if (characters < kLeastPasswordCharacters || password.size() > kMostPasswordBytes) {
    fail_usage("bad_password",
               fmt::format("a password has at least {} characters and at most {} bytes.", kLeastPasswordCharacters,
                           kMostPasswordBytes),
               "A few unrelated words make a good one.");
  }
  return argon2id(password);
}

bool password_fits(const std::string& hash, const std::string& password) {
  if (password.size() > kMostPasswordBytes) return false;
  if (hash.empty()) {
    argon2id(password);
    return false;
  }
  const auto turn = turn_to_hash();
  return crypto_pwhash_argon2id_str_verify(hash.c_str(), password.data(), password.size()) == 0;
}

}  // namespace sheaf
