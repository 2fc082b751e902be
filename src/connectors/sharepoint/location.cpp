#include "connectors/sharepoint/location.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "connectors/json_reply.h"
#include "connectors/sharepoint/library_store.h"

namespace sheaf {
namespace {

// The shortest start of `path` that can be a site: a site collection, or the host's root site.
std::size_t site_collection_length(const std::string& path) {
  for (const std::string_view managed : std::array{"/sites/", "/teams/", "/personal/", "/portals/"}) {
    if (ascii_lower(path).starts_with(managed)) return std::min(path.find('/', managed.size()), path.size());
  }
  return 0;
}

[[noreturn]] void fail_foreign_host(const Graph& graph) {
  const std::string& host = graph.site().host;
  fail("site_not_found", fmt::format("{} is not a SharePoint host of this tenant.", host),
       fmt::format("Check url, and that tenant_id is the tenant that owns the site.{}{}",
                   graph.as_user() ? " A guest account must name that tenant too, not its own or organizations." : "",
                   host.ends_with(".sharepoint.com")
                       ? ""
                       : " For a national cloud, set SHAREPOINT__LOGIN_BASE and SHAREPOINT__GRAPH_BASE."));
}

}  // namespace

std::string Location::item(const std::string& id) const {
  return fmt::format("/drives/{}/items/{}", percent_encode(drive_id), percent_encode(id));
}

std::string Location::top() const {
  return folder_id.empty() ? fmt::format("/drives/{}/root", percent_encode(drive_id)) : item(folder_id);
}

Locator::Locator(std::shared_ptr<Graph> graph, const Json& settings, std::stop_token stop)
    : graph_(std::move(graph)),
      address_(graph_->site()),
      wanted_library_(trim(text_member(settings, "library"))),
      stop_(std::move(stop)) {}

std::string Locator::find_site() {
  if (!address_.sharing_link.empty()) {
    follow_sharing_link();
    return "a sharing link on " + address_.host;
  }
  const std::optional<HttpReply> denial = walk_sites();
  if (library_ || site_url_ == address_.url()) return site_url_;
  // A user may have been given one folder and not its site, and a OneDrive is not certain to be found as a site.
  const bool has_other_way = denial ? graph_->as_user() : site_.empty() && address_.path.starts_with("/personal/");
  if (has_other_way && try_plain_address()) return address_.url();
  if (denial) graph_->refuse(*denial, "the site " + address_.url());
  fail_site();
}

// Tries ever longer starts of the path as sites, until the rest begins with one of the site's libraries. A refusal does
// not end that, since a subsite may be open to someone who is refused its parent. Gives the last refusal.
std::optional<HttpReply> Locator::walk_sites() {
  const std::string& whole = address_.path;
  std::optional<HttpReply> denial;
  for (std::size_t end = site_collection_length(whole);; end = std::min(whole.find('/', end + 1), whole.size())) {
    const std::string path = whole.substr(0, end);
    HttpReply reply = graph_->request(fmt::format("/sites/{}{}{}?$select=id,webUrl", address_.host,
                                                  path.empty() ? "" : ":", percent_encode_path(path)),
                                      stop_);
    if (reply.status == 400 && site_.empty() && !denial) fail_foreign_host(*graph_);
    if (is_denial(reply)) {
      denial = std::move(reply);
    } else if (reply.status == 400 || !take_site(reply, path)) {
      return denial;
    } else {
      denial.reset();
      if (end < whole.size() && take_library_in(whole.substr(end + 1))) return denial;
    }
    if (end == whole.size()) return denial;
  }
}

bool Locator::take_site(const HttpReply& reply, const std::string& path) {
  const std::string url = "https://" + address_.host + path;
  const auto site = graph_->object_in(reply, "the site " + url);
  // For an address inside a site, Graph may answer with the site around it.
  if (!site || fold_case(url).starts_with(fold_case(percent_decode(text_member(*site, "webUrl"))) + "/")) return false;
  std::vector<std::string> parts = split(text_member(*site, "id"), ',');
  if (parts[0].empty()) fail_bad_reply(Graph::kName, "a site without an ID");
  for (std::string& part : parts) part = percent_encode(part);
  site_ = "/sites/" + join(parts, ",");
  site_url_ = url;
  return true;
}

bool Locator::take_library_in(const std::string& rest) {
  list_libraries();
  const std::size_t slash = std::min(rest.find('/'), rest.size());
  for (const Library& library : libraries_) {
    if (fold_case(library.segment) != fold_case(rest.substr(0, slash))) continue;
    library_ = library;
    folder_path_ = rest.substr(std::min(slash + 1, rest.size()));
    return true;
  }
  return false;
}

Locator::Library Locator::library_of(const Json& drive) {
  if (text_member(drive, "id").empty()) fail_bad_reply(Graph::kName, "a library without an ID");
  return {text_member(drive, "id"), text_member(drive, "name"),
          percent_decode(file_name(text_member(drive, "webUrl")))};
}

void Locator::list_libraries() {
  libraries_.clear();
  const auto take = [&](const Json& drive) { libraries_.push_back(library_of(drive)); };
  if (!graph_->for_each(site_ + "/drives?$select=id,name,webUrl", "the libraries of " + site_url_, take, stop_)) {
    libraries_.clear();
  }
}

HttpReply Locator::ask_shares(const std::string& url, const char* preference) {
  HttpRequest request{.url = graph_->address_of(shared_item_resource(url))};
  if (preference != nullptr) request.headers.push_back(fmt::format("Prefer: {}", preference));
  return graph_->send(request, stop_);
}

void Locator::take_shared(const HttpReply& reply) {
  const Json item = reply_object(Graph::kName, reply);
  if (!member(item, "folder").is_object()) refuse_file_link();
  shared_ = {text_member(member(item, "parentReference"), "driveId"), text_member(item, "name"),
             text_member(item, "id")};
  if (shared_->drive_id.empty() || shared_->folder_id.empty()) fail_bad_reply(Graph::kName, "a folder without an ID");
}

void Locator::follow_sharing_link() {
  const HttpReply reply = ask_shares(address_.sharing_link, "redeemSharingLinkIfNecessary");
  if (is_denial(reply) && !graph_->as_user()) {
    fail("access_denied", fmt::format("the application may not follow the sharing link ({}).", graph_status(reply)),
         "Open the link in a browser, and set url to the address that it leads to. The application needs "
         "Sites.Selected and a grant on that site.");
  }
  if (reply.status == 404 || reply.status == 400) {
    fail("site_not_found", fmt::format("the sharing link leads nowhere ({}).", graph_status(reply)),
         "It may have expired, been cut short, or belong to another tenant. Ask for a new one.");
  }
  if (reply.status != 200) graph_->refuse(reply, "the sharing link");
  take_shared(reply);
  // That gave access for one request. Lasting access, as opening the link gives, is taken only by who has no other.
  if (graph_->as_user() && is_denial(graph_->request(shared_.value().top() + "?$select=id", stop_))) {
    const HttpReply redeemed = ask_shares(address_.sharing_link, "redeemSharingLink");
    if (redeemed.status != 200) graph_->refuse(redeemed, "the sharing link");
  }
}

bool Locator::try_plain_address() {
  std::string path = address_.path;
  const bool is_whole_onedrive = path.starts_with("/personal/") && site_collection_length(path) == path.size();
  if (is_whole_onedrive) path += "/" + (wanted_library_.empty() ? "Documents" : wanted_library_);
  const HttpReply reply = ask_shares("https://" + address_.host + percent_encode_path(path), nullptr);
  if (reply.status == 200) take_shared(reply);
  return reply.status == 200;
}

bool Locator::is_wanted(const Library& library) const {
  return fold_case(library.name) == fold_case(wanted_library_) ||
         fold_case(library.segment) == fold_case(percent_decode(wanted_library_));
}

std::string Locator::find_library() {
  if (shared_) return "the one that holds the folder";
  if (library_ && !wanted_library_.empty() && !is_wanted(*library_)) {
    fail("library_not_found",
         fmt::format("url is in the library {}, but library is {}.", in_quotes(library_->name),
                     in_quotes(wanted_library_)),
         "Remove library, or set url to the site's own address.");
  }
  if (library_) return library_->name;
  if (wanted_library_.empty()) {
    const auto drive = graph_->get(site_ + "/drive?$select=id,name,webUrl", "the libraries of " + site_url_, stop_);
    if (drive) return library_.emplace(library_of(*drive)).name;
  }
  list_libraries();
  for (const Library& library : libraries_) {
    // A renamed library keeps its address, so one's name can be another's segment. The name wins.
    const bool by_name = fold_case(library.name) == fold_case(wanted_library_);
    if (!wanted_library_.empty() && is_wanted(library) && (by_name || !library_)) library_ = library;
  }
  if (!library_) fail_library();
  return library_->name;
}

Location Locator::find_folder() {
  if (shared_) return *shared_;
  Location location{library_.value().id, library_->name};
  if (folder_path_.empty()) return location;
  const auto folder = open_library(graph_, location)->find(folder_path_, stop_);
  if (!folder) {
    fail("folder_not_found",
         fmt::format("the library {} has no folder {}.", in_quotes(library_->name), in_quotes(folder_path_)),
         "It may have been renamed or moved. Open it in a browser, and set url to its address.");
  }
  if (!folder->is_folder) refuse_file_link();
  return {location.drive_id, std::string(file_name(folder->path)), folder->id};
}

std::vector<std::string> Locator::sorted_libraries(std::string Library::* by) const {
  auto names = std::ranges::to<std::vector>(libraries_ | std::views::transform(by));
  std::ranges::sort(names, path_less);
  return names;
}

void Locator::fail_site() const {
  const std::vector<std::string> segments = sorted_libraries(&Library::segment);
  fail("site_not_found", fmt::format("there is no site {}at {}.", site_.empty() ? "" : "or library ", address_.url()),
       fmt::format("Open the site or the folder in a browser, and set url to its address.{}",
                   segments.empty()
                       ? ""
                       : fmt::format(" The libraries of {} are at {}.", site_url_, list_quoted(segments, 50))));
}

void Locator::fail_library() const {
  const std::vector<std::string> names = sorted_libraries(&Library::name);
  fail("library_not_found",
       fmt::format("the site {} has no {}.", site_url_,
                   wanted_library_.empty() ? "default library" : "library " + in_quotes(wanted_library_)),
       names.empty()
           ? "The connection sees no library there. Check url, and its access to the site."
           : fmt::format("{}Set library to one of {}.", suggestion(wanted_library_, names), list_quoted(names, 50)));
}

}  // namespace sheaf
