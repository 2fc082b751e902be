// What Entra ID's AADSTS codes mean for whoever set up the connection.
#pragma once

#include <cstdint>
#include <string>

#include "connectors/connection.h"
#include "net/http.h"

namespace sheaf {

inline constexpr std::string_view kEntra = "Microsoft Entra ID";

// `status` words the refusal when its code, which may be 0, is not a known one: "HTTP 400".
[[noreturn]] void fail_entra(std::int64_t aadsts, const std::string& status, const ConnectionAccess& access);

// For a refusal by the token or the device code endpoint.
[[noreturn]] void fail_entra(const HttpReply& reply, const ConnectionAccess& access);

// For others who ask Entra ID for a token: "the client secret is wrong (AADSTS7000215)", or else "HTTP 400".
std::string entra_cause(const HttpReply& reply);

inline constexpr std::int64_t kUserDeclined = 65004;
inline constexpr std::int64_t kDeviceCodeExpired = 70019;

}  // namespace sheaf
