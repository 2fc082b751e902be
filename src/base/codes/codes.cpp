#include "base/codes/codes.h"

#include <algorithm>

namespace sheaf::codes {

std::vector<Topic> all_topics() {
  std::vector<Topic> topics;
  for (const auto part : {general_topics, reading_topics, connector_topics, run_topics}) topics.append_range(part());
  return topics;
}

int http_status(std::string_view code) {
  for (const Topic& topic : all_topics()) {
    const auto found = std::ranges::find(topic.codes, code, &Code::name);
    if (found != topic.codes.end()) return found->http_status;
  }
  return 0;
}

}  // namespace sheaf::codes
