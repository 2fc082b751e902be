#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "base/json.h"

namespace sheaf {

// One line with the members of `object`, and last the member `key`, whose value is JSON text already. Rows are kept as
// text because a Json value would round their decimals.
inline std::string json_line_with(const Json& object, std::string_view key, std::string_view value_text) {
  std::string members;
  for (const auto& [name, value] : object.items()) members += fmt::format("{}:{},", json_line(name), json_line(value));
  return fmt::format("{{{}{}:{}}}", members, json_line(key), value_text);
}

}  // namespace sheaf
