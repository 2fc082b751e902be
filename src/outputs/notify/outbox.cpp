#include "outputs/notify/outbox.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "net/http.h"

namespace sheaf::notify {
namespace {

constexpr Micros kFirstWait = 30 * kSecond;
constexpr Micros kLongestWait = kHour;
// With the waits above, about three days.
constexpr std::int64_t kMostAttempts = 78;

Finding note_unsent(Home& home, QueuedMessage waiting, const Message& message, const Finding& cause) {
  const Micros wait = std::min(kLongestWait, kFirstWait << std::min<std::int64_t>(waiting.attempts, 16));
  const bool gives_up = ++waiting.attempts >= kMostAttempts;
  gives_up ? drop_message(home.catalog(), waiting)
           : postpone_message(home.catalog(), waiting, home.clock().now() + wait);
  return make_warning(
      cause.code,
      fmt::format("the message {} for the channel {} {}: {}", in_quotes(message.subject), in_quotes(waiting.channel),
                  gives_up ? "is given up" : "will be sent later", cause.message),
      cause.remedy);
}

}  // namespace

void post(Catalog& catalog, const Channel& channel, const Message& message) {
  queue_message(catalog, {message.id, channel.name, json_line(message)});
}

Findings send_due(Home& home, const std::stop_token& stop) {
  Findings problems;
  while (!stop.stop_requested()) {
    // The claim outlasts an attempt. If this process dies, the message is sent again once the claim has run out.
    const Micros now = home.clock().now();
    const auto waiting = claim_message(home.catalog(), now, now + http_timeout_seconds() * kSecond + kMinute);
    if (!waiting) break;
    const auto message = Json::parse(waiting->content).get<Message>();
    try {
      send(home, require_channel(home.catalog(), waiting->channel), message, stop);
      drop_message(home.catalog(), *waiting);
    } catch (const Error& error) {
      if (error.failure() == Failure::cancelled) {
        postpone_message(home.catalog(), *waiting, home.clock().now());
      } else {
        problems.push_back(note_unsent(home, *waiting, message, error.findings().front()));
      }
    }
  }
  return problems;
}

}  // namespace sheaf::notify
