// The JSON web tokens with which an application proves who it is.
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

}  // namespace sheaf
