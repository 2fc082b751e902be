#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "net/url.h"

namespace sheaf {

// What a connection's `url` points at. Only Graph can tell where in the path the site ends and a library begins.
struct SiteAddress {
  std::string host;
  std::string path;          // Decoded: "/sites/Operations/Shared Documents/Stock". Empty for the host's root site.
  std::string sharing_link;  // For a link that holds no path. It can itself give access, so no message shows it.

  std::string url() const { return "https://" + host + path; }
};

// Takes the address of a site, one of its pages, a library or a folder, in any form that a browser or Copy link gives.
// Anything else is a usage error that says what it is.
SiteAddress parse_site_address(std::string_view text);

// The decoded path on its host of the folder or file that a link shows. Nothing if the link holds only a token or an
// ID.
std::optional<std::string> path_in_link(const Url& link);

// The resource of Graph for the item that any link leads to.
std::string shared_item_resource(const std::string& link);

// The usage error for a `url` that leads to a file. For some links only Graph can tell.
[[noreturn]] void refuse_file_link();

}  // namespace sheaf
