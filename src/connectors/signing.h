// JSON web tokens: those with which an application proves who it is, and those that a provider of sign-on sends.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json_fwd.h"

namespace sheaf {

// The 32 bytes themselves.
std::string sha256(std::string_view bytes);

// Whether the PEM text holds an RSA private key that needs no password.
bool has_rsa_key(const std::string& pem);

// Signed as the header's `alg` says: RS256 or PS256. Nothing if `pem` holds no key that can do so.
std::optional<std::string> signed_jwt(const Json& header, const Json& claims, const std::string& pem);

// The claims of a token that one of `keys`, a list of JWKs, has signed with RS256. Nothing for any other token. Keys
// and addresses in the token's own header count for nothing.
std::optional<Json> verified_claims(const std::string& token, const Json& keys);

}  // namespace sheaf
