#include "connectors/sharepoint/site_address.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/base64.h"
#include "base/file.h"
#include "base/setting.h"
#include "base/text.h"
#include "formats/open.h"
#include "net/url.h"

namespace sheaf {
namespace {

// A sharing link can itself give access, so no message repeats the address.
[[noreturn]] void refuse_address(const char* problem, const char* advice = "") {
  fail_setting("url", problem,
               fmt::format("{}Open the site or the folder in a browser, and copy its address, such as "
                           "https://acme.sharepoint.com/sites/Operations.",
                           advice));
}

void check_site_host(const Url& url) {
  if (url.host == "1drv.ms" || url.host.ends_with(".live.com") || url.host.ends_with(".microsoftpersonalcontent.com")) {
    refuse_address("is a personal OneDrive, which needs no work or school account and is not supported.",
                   "Move the files to SharePoint or OneDrive for Business. ");
  }
  if (!url.host.contains(".sharepoint.") && !url.host.contains(".sharepoint-")) {
    refuse_address("is not on SharePoint Online: an on-premises server cannot be read through Microsoft Graph.",
                   "For such a server, mount the library and use a folder connection. ");
  }
}

using Segments = std::vector<std::string>;

Segments segments_of(std::string_view path) {
  Segments names = split(path, '/');
  std::erase(names, "");
  return names;
}

// Takes off the page that shows a site or a library.
void drop_page(Segments& names) {
  const auto position = [&](std::string_view name) {
    return std::ranges::find_if(names, [&](const std::string& own) { return equals_ascii_case(own, name); });
  };
  if (names.size() > 2 && file_extension(names.back()) == "aspx" && equals_ascii_case(names.end()[-2], "Forms")) {
    names.resize(names.size() - 2);
    return;
  }
  for (const char* pages : {"SitePages", "_layouts", "default.aspx"}) names.erase(position(pages), names.end());
}

// The folder that a view shows, which it names in its query.
std::optional<std::string> shown_folder(const Url& url) {
  for (const char* field : {"id", "RootFolder"}) {
    if (auto path = field_value(url.query, field); path && path->starts_with('/')) return path;
  }
  return std::nullopt;
}

}  // namespace

void refuse_file_link() { refuse_address("is a link to a single file.", "The file goes in a datasource's path. "); }

std::optional<std::string> path_in_link(const Url& link) {
  Segments names = segments_of(percent_decode(link.path));
  const bool is_marked = !names.empty() && names[0].starts_with(':');
  if (field_value(link.query, "sourcedoc") || (is_marked && (names.size() < 2 || names[1] != "r"))) return std::nullopt;
  if (is_marked) names.erase(names.begin(), names.begin() + 2);
  drop_page(names);
  if (const auto folder = shown_folder(link)) names = segments_of(*folder);
  return "/" + join(names, "/");
}

std::string shared_item_resource(const std::string& link) {
  return fmt::format("/shares/u!{}/driveItem", base64url(link));
}

SiteAddress parse_site_address(std::string_view text) {
  const auto url = parse_url(trim(text));
  if (!url || url->scheme != "https") refuse_address("is not an https address.");
  check_site_host(*url);
  if (field_value(url->query, "sourcedoc")) refuse_file_link();
  Segments names = segments_of(percent_decode(url->path));
  if (!names.empty() && names[0].starts_with(':')) {
    // ":f:" marks a folder. ":u:" marks anything else, a site's page too.
    const bool has_path = names.size() > 1 && names[1] == "r";
    if (names[0] != ":f:" && !(names[0] == ":u:" && has_path)) refuse_file_link();
    if (!has_path) return {.host = url->host, .sharing_link = std::string(trim(text))};
    names.erase(names.begin(), names.begin() + 2);
  }
  if (const auto folder = shown_folder(*url)) {
    names = segments_of(*folder);
    if (field_value(url->query, "parent") && !file_extension(*folder).empty()) refuse_file_link();
  } else if (names == Segments{"my"} || names == Segments{"shared"}) {
    refuse_address("is OneDrive's start page, which does not say whose files it shows.");
  } else {
    drop_page(names);
    if (!names.empty() && format_takes(Format::automatic, names.back())) refuse_file_link();
  }
  if (std::ranges::contains(names, "..")) refuse_address("holds .. in its path.");
  return {url->host, names.empty() ? "" : "/" + join(names, "/")};
}

}  // namespace sheaf
