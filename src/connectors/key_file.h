#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "base/json_fwd.h"

namespace sheaf {

// If the settings have `secret`_file, puts that file's content under `secret` in its place. `mark` is a text that such
// a key holds, and no file's name does.
void take_key_file(Json& settings, const std::string& secret, std::string_view mark);

// Takes off the spaces that come along when a value is copied. Not for passwords, which may really end in one.
void trim_pasted(Json& settings, std::initializer_list<const char*> names);

}  // namespace sheaf
