#include "outputs/notify/channel.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace sheaf::notify {

const std::vector<ChannelType>& channel_types() {
  static const std::vector<ChannelType> types = {webhook_type(), email_type(), microsoft_mail_type()};
  return types;
}

const ChannelType& channel_type(std::string_view name) {
  return *std::ranges::find(channel_types(), name, &ChannelType::name);
}

std::optional<std::string> open_secret(Home& home, const Channel& channel, const std::string& setting) {
  const auto token = channel.secrets.find(setting);
  if (token == channel.secrets.end()) return std::nullopt;
  if (auto secret = home.secrets().decrypt(token->second)) return secret;
  fail("wrong_fernet_key",
       fmt::format("the {} of the channel {} was saved under another key.", setting, in_quotes(channel.name)),
       "Set SECURITY__FERNET_KEY to that key, or give the secret again.", {},
       {action_fix("Give the secret", "channel edit", channel.name)});
}

void send(Home& home, const Channel& channel, const Message& message, const std::stop_token& stop) {
  Json settings = channel.settings;
  for (const auto& [name, token] : channel.secrets) settings[name] = open_secret(home, channel, name).value();
  channel_type(channel.type).send(settings, message, stop);
}

}  // namespace sheaf::notify
