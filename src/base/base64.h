#pragma once

#include <string>
#include <string_view>

namespace sheaf {

std::string base64(std::string_view bytes);

// With - and _ in place of + and /.
std::string base64url(std::string_view bytes, bool padded = false);

// Takes either alphabet, and skips white space. Empty for text that is not base64.
std::string from_base64(std::string_view text);

}  // namespace sheaf
