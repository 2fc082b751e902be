// What a route's function is given, and the replies that it can make.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "app/context.h"
#include "app/jobs/jobs.h"
#include "app/sign_on/provider.h"
#include "base/effort.h"
#include "base/json.h"
#include "server/http/message.h"
#include "writers/byte_sink.h"
#include "writers/output_format.h"

namespace sheaf::server {

// What all requests share.
struct Services {
  std::shared_ptr<Home> home;
  std::function<void()> wake_queue;         // Has it look for jobs now.
  std::stop_token stop;                     // The server's.
  bool https = false;                       // Browsers reach the server through TLS, its own or a proxy's.
  std::string address;                      // At which users reach it, without a slash at the end.
  std::shared_ptr<SignOnProvider> sign_on;  // Null unless it is set up.

  bool takes_passwords() const { return !sign_on || !sign_on->settings().is_only_way; }
};

struct PageRange {
  std::int64_t offset = 0;
  std::int64_t limit = 0;
};

struct Call {
  const Services& services;
  const Request& request;
  std::map<std::string, std::string> path;  // The parts in braces, decoded.
  Json query = Json::object();              // In the types of the route's shape.
  Json body = Json::object();
  std::optional<Context> user;  // Nothing for a route that needs "nothing".

  const Context& context() const { return user.value(); }
  const std::string& name() const { return path.at("name"); }
  // A part of the path that must be a whole number above 0.
  std::int64_t number(const std::string& part) const;
  // The part `format` of the path.
  OutputFormat format() const;
  // For work that is only of use to this client, so it stops if the client goes.
  Effort effort() const { return {available_cores(), request.departure()}; }
  // Of the body; 0 if the client did not say.
  std::int64_t announced_size() const;
  // An Error if the client stalls or leaves.
  void read_body(const ByteSink& take) const;

  // A route whose reply is a Page takes `offset` and `limit` without declaring them.
  PageRange page_range() const;
  // `items` is the part of a list that page_range() asks for.
  Reply page(Json items, std::int64_t total) const;
  // Cuts that part from a whole list.
  Reply page(const Json& all) const;
  // For a job that was just submitted. It wakes the queue.
  Reply accepted(const Job& job) const;
  // Submits a job, waits for it, and replies with its report.
  Reply report_of(const JobRequest& job) const;
};

// The route's own status replaces 200.
Reply json_reply(const Json& value);
// For JSON that is already text.
Reply json_text_reply(std::string text);

// A file to save as `file_name`. `produce` runs on a thread of its own and outlives the Call, so it must hold copies.
// What it throws before its first bytes is the reply; after them, the download is cut.
Reply download(const std::string& file_name, std::string media_type, std::function<void(const ByteSink&)> produce);
// The same for a table. The format's extension is added to the last part of `name`.
Reply download_table(const std::string& name, OutputFormat format, std::function<void(const ByteSink&)> produce);

}  // namespace sheaf::server
