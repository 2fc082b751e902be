// Sending through a saved channel.
#pragma once

#include <optional>
#include <string>

#include "outputs/notify/channel_type.h"
#include "store/channels.h"
#include "store/home.h"

namespace sheaf::notify {

// Nothing if the channel has no such secret. An Error if it cannot be decrypted.
std::optional<std::string> open_secret(Home& home, const Channel& channel, const std::string& setting);

// One attempt, now.
void send(Home& home, const Channel& channel, const Message& message, const std::stop_token& stop);

}  // namespace sheaf::notify
