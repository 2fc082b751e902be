// Messages wait in the catalog until their channel takes them. Each channel gets its own in order, at least once.
#pragma once

#include <stop_token>

#include "outputs/notify/channel.h"

namespace sheaf::notify {

// Call it in the transaction of the change that it tells of.
void post(Catalog& catalog, const Channel& channel, const Message& message);

// Sends those that are due, and gives a warning for each that failed. Several processes may call it at once.
Findings send_due(Home& home, const std::stop_token& stop);

}  // namespace sheaf::notify
