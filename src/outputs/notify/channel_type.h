// The ways in which a message can leave.
#pragma once

#include <stop_token>
#include <string_view>
#include <vector>

#include "base/setting.h"
#include "outputs/notify/message.h"

namespace sheaf::notify {

// Both functions take the checked settings, with the secrets in clear.
struct ChannelType {
  std::string_view name;
  std::string_view title;  // For the web app.
  Settings settings;
  // Refuses what cannot work. It sends nothing.
  void (*check)(const Json& settings);
  // One attempt. An Error says why the message did not arrive, and holds no secret.
  void (*send)(const Json& settings, const Message& message, const std::stop_token& stop);
};

ChannelType webhook_type();
ChannelType email_type();
ChannelType microsoft_mail_type();

const std::vector<ChannelType>& channel_types();
// `name` is that of one of them.
const ChannelType& channel_type(std::string_view name);

}  // namespace sheaf::notify
