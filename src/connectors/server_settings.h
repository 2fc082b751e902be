// The settings that sftp and postgres connections have in common.
#pragma once

#include <string_view>

#include "base/setting.h"

namespace sheaf {

Setting host_setting();
Setting port_setting(std::string_view fallback);
Setting user_setting();
Setting password_setting();

// Refuses a `host` that holds more than one machine's name or address.
void prepare_host(Json& settings);

}  // namespace sheaf
