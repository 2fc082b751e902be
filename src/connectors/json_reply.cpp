#include "connectors/json_reply.h"

#include <algorithm>

#include "base/iso_time.h"
#include "base/json.h"
#include "base/text.h"
#include "net/session.h"

namespace sheaf {
namespace {

// Copying a JSON value recurses, so its depth must be bounded before it is built.
bool nests_too_deeply(std::string_view text) {
  constexpr int kDeepest = 64;
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size() && depth <= kDeepest; ++at) {
    const char c = text[at];
    if (c == '\\') ++at;
    if (c == '"') quoted = !quoted;
    if (!quoted && (c == '[' || c == '{')) ++depth;
    if (!quoted && (c == ']' || c == '}')) --depth;
  }
  return depth > kDeepest;
}

}  // namespace

Json parse_leniently(std::string_view text) {
  if (nests_too_deeply(text)) return nullptr;
  Json parsed = Json::parse(text, nullptr, false);
  if (parsed.is_discarded()) return nullptr;
  return parsed;
}

Json reply_object(std::string_view service, const HttpReply& reply) {
  if (reply.too_large) fail_bad_reply(service, "a reply that is far larger than any it should send");
  Json object = parse_leniently(reply.body);
  if (!object.is_object()) fail_bad_reply(service, "a reply that is not whole JSON");
  return object;
}

const Json& member(const Json& object, const char* name) {
  static const Json absent;
  const auto found = object.find(name);
  return found == object.end() ? absent : *found;
}

std::string text_member(const Json& object, const char* name) {
  const Json& value = member(object, name);
  return value.is_string() ? value.get<std::string>() : "";
}

std::optional<std::int64_t> integer_member(const Json& object, const char* name) {
  const Json& value = member(object, name);
  return value.is_number_integer() ? value.get<std::int64_t>() : parse_integer(text_member(object, name));
}

const Json& array_member(const Json& object, const char* name) {
  static const Json none = Json::array();
  const Json& value = member(object, name);
  return value.is_array() ? value : none;
}

Micros time_member(const Json& object, const char* name) {
  return parse_iso_time(text_member(object, name)).value_or(IsoTime{}).value;
}

AccessToken reply_token(std::string_view service, const HttpReply& reply, Micros asked_at) {
  const Json object = reply_object(service, reply);
  const std::string token = text_member(object, "access_token");
  // It goes into a header.
  if (token.empty() || !std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; })) {
    fail_bad_reply(service, "a reply without a usable token");
  }
  const std::int64_t seconds = std::clamp<std::int64_t>(integer_member(object, "expires_in").value_or(600), 0, 86'400);
  return {token, asked_at + seconds * kSecond};
}

}  // namespace sheaf
