#pragma once

// The settings `from` and `to` of the channels that send mail.

#include <string_view>

#include "base/setting.h"

namespace sheaf::notify {

Setting sender_setting();
Setting recipients_setting();
void check_mail_addresses(const Json& settings);

// Whether the text is not empty, and holds nothing but ASCII letters, digits and `marks`.
bool has_only(std::string_view text, std::string_view marks);

}  // namespace sheaf::notify
