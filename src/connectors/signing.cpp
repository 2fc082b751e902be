#include "connectors/signing.h"

#define JWT_DISABLE_PICOJSON
#include <jwt-cpp/traits/nlohmann-json/traits.h>
#include <openssl/sha.h>

#include "base/base64.h"
#include "base/json.h"
#include "base/text.h"
#include "connectors/json_reply.h"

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

std::optional<Json> verified_claims(const std::string& token, const Json& keys) {
  const std::vector<std::string> parts = split(token, '.');
  if (parts.size() != 3) return std::nullopt;
  const Json header = parse_leniently(from_base64(parts[0]));
  if (text_member(header, "alg") != "RS256" || header.contains("crit")) return std::nullopt;
  for (const Json& key : keys) {
    if (text_member(key, "kty") != "RSA" || text_member(key, "use") == "enc") continue;
    if (header.contains("kid") && member(key, "kid") != header["kid"]) continue;
    std::error_code failure;
    try {
      const std::string pem =
          jwt::helper::create_public_key_from_rsa_components(text_member(key, "n"), text_member(key, "e"));
      jwt::algorithm::rs256(pem).verify(parts[0] + '.' + parts[1], from_base64(parts[2]), failure);
    } catch (const std::runtime_error&) {  // One key that cannot be read must not hide the others.
      continue;
    }
    if (!failure) return std::optional<Json>(std::in_place, parse_leniently(from_base64(parts[1])));
  }
  return std::nullopt;
}

}  // namespace sheaf
