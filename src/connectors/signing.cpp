#include "connectors/signing.h"

#define JWT_DISABLE_PICOJSON
#include <jwt-cpp/traits/nlohmann-json/traits.h>
#include <openssl/sha.h>

#include "base/json.h"

namespace sheaf {

std::string sha256(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

bool has_rsa_key(const std::string& pem) {
  std::error_code unreadable;
  const auto key = jwt::helper::load_private_key_from_string(pem, "", unreadable);
  return !unreadable && EVP_PKEY_is_a(key.get(), "RSA") == 1;
}

std::optional<std::string> signed_jwt(const Json& header, const Json& claims, const std::string& pem) {
  if (!has_rsa_key(pem)) return std::nullopt;
  auto token = jwt::create<jwt::traits::nlohmann_json>();
  for (const auto& [name, value] : header.items()) token.set_header_claim(name, nlohmann::json(value));
  for (const auto& [name, value] : claims.items()) token.set_payload_claim(name, nlohmann::json(value));
  std::error_code failure;
  const std::string text = header.at("alg") == "PS256" ? token.sign(jwt::algorithm::ps256("", pem), failure)
                                                       : token.sign(jwt::algorithm::rs256("", pem), failure);
  return failure ? std::nullopt : std::optional(text);
}

}  // namespace sheaf
