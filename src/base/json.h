// The JSON library.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "base/json_fwd.h"

namespace sheaf {

// One line of JSON. Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
std::string json_line(const Json& value);

}  // namespace sheaf
