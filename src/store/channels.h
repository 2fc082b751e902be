// Notification channels, and the messages that wait for them. A channel's name is compared without regard to case, and
// never changes.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "store/catalog.h"

namespace sheaf::notify {

struct Channel {
  std::string name;
  std::string type;
  Json settings = Json::object();              // Without the secrets.
  std::map<std::string, std::string> secrets;  // The name of a setting to its Fernet token.
};

std::vector<Channel> all_channels(Catalog& catalog);
std::optional<Channel> find_channel(Catalog& catalog, const std::string& name);
// Otherwise an Error suggests a name.
Channel require_channel(Catalog& catalog, const std::string& name);
// Messages that wait for it are due at once.
void save_channel(Catalog& catalog, const Channel& channel);
// With the messages that wait for it.
void remove_channel(Catalog& catalog, const Channel& channel);

struct QueuedMessage {
  std::string id;
  std::string channel;
  std::string content;
  std::int64_t attempts = 0;
};

// Puts it last in its channel's queue.
void queue_message(Catalog& catalog, const QueuedMessage& message);
std::int64_t waiting_messages(Catalog& catalog, const Channel& channel);
// Gives a message that is due and first in its channel's queue. Other processes leave it alone until `until`.
std::optional<QueuedMessage> claim_message(Catalog& catalog, Micros now, Micros until);
// Also saves its number of attempts.
void postpone_message(Catalog& catalog, const QueuedMessage& message, Micros until);
void drop_message(Catalog& catalog, const QueuedMessage& message);

}  // namespace sheaf::notify
