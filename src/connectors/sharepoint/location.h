// From a connection's `url` and `library` to the folder at which its paths start.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "connectors/sharepoint/graph.h"

namespace sheaf {

struct Location {
  std::string drive_id;
  std::string name;
  std::string folder_id;  // Empty for the whole library.

  // Resources of Graph.
  std::string item(const std::string& id) const;
  std::string top() const;
};

// The steps are taken in this order. The first two give words for `connection test`.
class Locator {
 public:
  Locator(std::shared_ptr<Graph> graph, const Json& settings, std::stop_token stop);

  std::string find_site();
  std::string find_library();
  Location find_folder();
  // After find_site(): the site's resource, or nothing if `url` names only a library or a folder.
  std::optional<std::string> whole_site() const { return library_ || shared_ ? std::nullopt : std::optional(site_); }

 private:
  struct Library {
    std::string id;
    std::string name;     // As SharePoint shows it, in the site's language.
    std::string segment;  // As its address has it.
  };

  static Library library_of(const Json& drive);
  std::optional<HttpReply> walk_sites();
  bool take_site(const HttpReply& reply, const std::string& path);
  bool take_library_in(const std::string& rest);
  void list_libraries();
  HttpReply ask_shares(const std::string& url, const char* preference);
  void take_shared(const HttpReply& reply);
  void follow_sharing_link();
  bool try_plain_address();
  bool is_wanted(const Library& library) const;
  std::vector<std::string> sorted_libraries(std::string Library::* by) const;
  [[noreturn]] void fail_site() const;
  [[noreturn]] void fail_library() const;

  std::shared_ptr<Graph> graph_;
  const SiteAddress& address_;
  std::string wanted_library_;
  std::stop_token stop_;

  std::string site_;  // Its resource.
  std::string site_url_;
  std::vector<Library> libraries_;
  std::optional<Library> library_;
  std::string folder_path_;         // Below the library.
  std::optional<Location> shared_;  // Found through /shares, which passes over site and library.
};

}  // namespace sheaf
