// Settings that several types of connection declare, and steps that their prepare() has in common.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "base/setting.h"

namespace sheaf {

Setting host_setting();
Setting port_setting(std::string_view fallback);
Setting user_setting();
Setting password_setting();
Setting allow_write_setting();

// "files.example.com:22"
std::string host_and_port(const Json& settings, int default_port);

// Refuses a `host` that holds more than one machine's name or address.
void prepare_host(Json& settings);

// If the settings have `secret`_file, puts that file's content under `secret` in its place. `mark` is a text that such
// a key holds, and no file's name does.
void take_key_file(Json& settings, const std::string& secret, std::string_view mark);

// Takes off the spaces that come along when a value is copied. Not for passwords, which may really end in one.
void trim_pasted(Json& settings, std::initializer_list<const char*> names);

}  // namespace sheaf
