// A request and its reply, with nothing of the HTTP library in them.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sheaf::server {

struct Request {
  std::string method;
  std::string path;  // Still percent-encoded, as is the query.
  std::string query;
  std::string client;  // Its IP address.
  // Empty for one that was not sent.
  std::function<std::string(const std::string& name)> header;
  // Nothing is read before this is called. False if the client stalled or left. What `take` throws is passed on.
  std::function<bool(const std::function<void(std::string_view)>& take)> read_body;
  // Gives a token that is requested once the client has hung up, or the server stops.
  std::function<std::stop_token()> departure;
};

struct Reply {
  int status = 200;
  std::string type;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
  // For a streamed reply: what follows `body`, until it gives nothing. If it throws, the connection is cut before the
  // last chunk, so that no client takes a part for the whole.
  std::function<std::optional<std::string>()> more;
};

}  // namespace sheaf::server
