// Microsoft Graph for one connection: requests, paging, downloads, and what its refusals mean.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "connectors/connection.h"
#include "connectors/sharepoint/site_address.h"
#include "net/session.h"

namespace sheaf {

// "HTTP 403, accessDenied"
std::string graph_status(const HttpReply& reply);

inline bool is_denial(const HttpReply& reply) { return reply.status == 401 || reply.status == 403; }

// Safe to share between threads. A `resource` is what follows the version in an address: "/drives/b!x/root".
class Graph {
 public:
  static constexpr std::string_view kName = "SharePoint";

  explicit Graph(const ConnectionAccess& access);

  const SiteAddress& site() const { return site_; }
  void sign_in_anew(const std::stop_token& stop) { session_.tokens().renew(stop); }

  bool as_user() const { return as_user_; }
  std::string address_of(const std::string& resource) const { return service_.base + "/v1.0" + resource; }

  HttpReply request(const std::string& resource, const std::stop_token& stop);
  // Any request, under the retry policy. The token goes along only to Graph itself.
  HttpReply send(const HttpRequest& request, const std::stop_token& stop);
  // One attempt that cannot be cancelled, to tidy up after a failure. Whatever goes wrong with it is ignored.
  void try_once(const HttpRequest& request);
  // The object in a reply; nothing for a 404. Any other refusal is an Error; `subject` names what was asked for.
  std::optional<Json> object_in(const HttpReply& reply, const std::string& subject) const;
  std::optional<Json> get(const std::string& resource, const std::string& subject, const std::stop_token& stop);

  // Gives `take` the entries of every page. False if the collection is not there, or stops being there.
  bool for_each(const std::string& resource, const std::string& subject, const std::function<void(const Json&)>& take,
                const std::stop_token& stop);

  // Writes the file's content into `into`, or as much as fits in `first_bytes`. False if it is gone.
  bool download(const std::string& resource, const Item& file, const File& into,
                std::optional<std::int64_t> first_bytes, const std::stop_token& stop);

  [[noreturn]] void refuse(const HttpReply& reply, const std::string& subject) const;

 private:
  HttpReply download_once(HttpRequest request, const Item& file, const std::stop_token& stop);

  bool as_user_;
  std::string client_id_;
  SiteAddress site_;
  Service service_;
  Session session_;
};

}  // namespace sheaf
