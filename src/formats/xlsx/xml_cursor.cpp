#include "formats/xlsx/xml_cursor.h"

#include <simdutf_c.h>

namespace sheaf {

const char* end_of_literal_text(const char* at) {
  const char* first = at;
  bool ascii = true;
  while (true) {
    const std::uint32_t stops = text_stops(at);
    at += std::countr_zero(stops | 1U << 16);
    if (stops == 0) continue;
    if (*at == '<') return ascii || simdutf_validate_utf8(first, at - first) ? at : nullptr;
    if (static_cast<signed char>(*at) < 0) {
      ascii = false;
      while (static_cast<signed char>(*at) < 0) ++at;
    } else if (*at == '\n' || *at == '\t' || (*at == '_' && at[1] != 'x')) {
      ++at;
    } else {
      return nullptr;
    }
  }
}

const char* end_of_other_attributes(const char* at, OtherAttributes& found) {
  while (*at == ' ') {
    const char* name = ++at;
    while ((*at >= 'a' && *at <= 'z') || (*at >= 'A' && *at <= 'Z') || (*at >= '0' && *at <= ':')) ++at;
    if (at == name) return at;  // The space before "/>".
    const bool reference = at[-1] == 'r' && (at - name == 1 || at[-2] == ':');
    if (reference || at[0] != '=' || at[1] != '"') return nullptr;
    const std::string_view key(name, at);
    const SixteenBytes value(at + 2);
    at += 2 + std::countr_zero(value.equal_to('"', '<', '&') | value.unprintable() | 1U << 16);
    const std::string_view text(key.end() + 2, at);
    if (*at++ != '"') return nullptr;
    if (key == "hidden") found.hidden = text;
    if (key == "outlineLevel") found.outline_level = text;
    if (key == "si") found.shared_index = text;
  }
  return at;
}

}  // namespace sheaf
