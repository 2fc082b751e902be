// Reading what a service sent, which may be anything.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/json_fwd.h"
#include "net/http.h"
#include "net/shared_state.h"

namespace sheaf {

// Null for what is not JSON, or is nested too deeply.
Json parse_leniently(std::string_view text);

// The body of a good reply. Anything but a JSON object is an Error.
Json reply_object(std::string_view service, const HttpReply& reply);

// These give null, "", nothing or no items when the member is absent or of another type.
const Json& member(const Json& object, const char* name);
std::string text_member(const Json& object, const char* name);
std::optional<std::int64_t> integer_member(const Json& object, const char* name);
const Json& array_member(const Json& object, const char* name);
Micros time_member(const Json& object, const char* name);

// The token in the good reply to an OAuth request that was sent at `asked_at`.
AccessToken reply_token(std::string_view service, const HttpReply& reply, Micros asked_at);

}  // namespace sheaf
