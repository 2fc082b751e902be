#include "connectors/sharepoint/library_store.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "connectors/json_reply.h"
#include "connectors/sharepoint/library_delivery.h"
#include "connectors/sharepoint/site_address.h"
#include "net/url.h"

namespace sheaf {
namespace {

constexpr const char* kItemFields = "id,name,size,cTag,eTag,lastModifiedDateTime,file,folder,remoteItem";
constexpr const char* kPlaceFields = ",parentReference,root,deleted";
constexpr int kDeepestFolder = 200;  // A whole path stays under 400 characters.

std::string content_tag(const Json& entry) {
  for (const char* name : {"cTag", "eTag"}) {
    if (std::string tag = text_member(entry, name); !tag.empty()) return tag;
  }
  return fmt::format("{}:{}", integer_member(entry, "size").value_or(0), text_member(entry, "lastModifiedDateTime"));
}

// Nothing for a notebook, a shortcut to another library, or an item in the recycle bin.
std::optional<Item> library_item(const Json& entry, const std::string& folder) {
  const auto has = [&](const char* facet) { return member(entry, facet).is_object(); };
  if ((!has("file") && !has("folder")) || has("remoteItem") || has("deleted")) return std::nullopt;
  const std::string name = text_member(entry, "name");
  if (name.empty() || name.contains('/') || text_member(entry, "id").empty()) {
    fail_bad_reply(Graph::kName, "an item without a usable name or ID");
  }
  return Item{.id = text_member(entry, "id"),
              .path = child_path(folder, name),
              .tag = content_tag(entry),
              .size = std::max<std::int64_t>(integer_member(entry, "size").value_or(0), 0),
              .modified_at = time_member(entry, "lastModifiedDateTime"),
              .is_folder = has("folder")};
}

std::optional<std::string> parent_reference_path(const Json& entry) {
  constexpr std::string_view kRoot = "/root:";
  const std::string whole = text_member(member(entry, "parentReference"), "path");
  const std::size_t root = whole.find(kRoot);
  if (root == std::string::npos) return std::nullopt;
  const std::string path = whole.substr(root + kRoot.size());
  return path.starts_with('/') ? path.substr(1) : path;
}

// The path of the entry's folder, where the entry settles it. That path may or may not be percent-encoded, so one with
// a % in it counts only if it agrees with the path that was asked for.
std::optional<std::string> stated_folder(const Json& entry, const std::optional<std::string>& expected) {
  auto path = parent_reference_path(entry);
  if (!path || !path->contains('%')) return path;
  for (const std::string& reading : {*path, percent_decode(*path)}) {
    if (expected && fold_case(reading) == fold_case(*expected)) return reading;
  }
  return std::nullopt;
}

// The same for a store that starts at a folder, and an entry that was asked for from there: how the stated path spells
// the `expected` one, with which it must end.
std::optional<std::string> stated_ending(const Json& entry, const std::optional<std::string>& expected) {
  const auto path = parent_reference_path(entry);
  if (!path || !expected || expected->empty()) return std::nullopt;
  const std::ptrdiff_t depth = std::ranges::count(*expected, '/') + 1;
  for (const std::string& reading : {*path, percent_decode(*path)}) {
    const std::vector<std::string> names = split(reading, '/');
    std::string ending = join({names.end() - std::min(depth, std::ssize(names)), names.end()}, "/");
    if (fold_case(ending) == fold_case(*expected)) return ending;
  }
  return std::nullopt;
}

class LibraryStore final : public FileTarget {
 public:
  LibraryStore(std::shared_ptr<Graph> graph, Location location)
      : graph_(std::move(graph)), location_(std::move(location)) {}

  bool has_lasting_ids() const override { return true; }
  unsigned concurrency() const override { return concurrency_; }
  std::string top_name() const override { return location_.name; }

  std::optional<Item> find(const std::string& path, const std::stop_token& stop) override {
    if (path.empty()) return Item{.id = starts_at_folder() ? location_.folder_id : "root", .is_folder = true};
    if (std::ranges::contains(split(path, '/'), "..")) return std::nullopt;
    const HttpReply reply = graph_->request(
        fmt::format("{}:/{}?$select={}{}", location_.top(), percent_encode_path(path), kItemFields, kPlaceFields),
        stop);
    // Graph misreads some names, and then refuses the path, finds nothing, or finds another item.
    if (const auto entry = reply.status == 400 ? std::nullopt : graph_->object_in(reply, in_quotes(path))) {
      auto item = place(*entry, parent_path(path), stop, 0);
      if (item && fold_case(item->path) == fold_case(path)) return item;
    }
    return find_by_listing(*this, path, stop);
  }

  std::vector<Item> list(const Item& folder, const std::stop_token& stop) override {
    std::vector<Item> items;
    std::unordered_map<std::string, std::size_t> places;  // A write during paging can repeat an item.
    const auto take = [&](const Json& entry) {
      auto item = library_item(entry, folder.path);
      if (!item) return;
      const auto [known, is_new] = places.try_emplace(item->id, items.size());
      (is_new ? items.emplace_back() : items[known->second]) = std::move(*item);
    };
    const std::string subject = folder.path.empty() ? "the library" : "the folder " + in_quotes(folder.path);
    const std::string resource = folder.path.empty() ? location_.top() : location_.item(folder.id);
    if (!graph_->for_each(fmt::format("{}/children?$top=1000&$select={}", resource, kItemFields), subject, take,
                          stop)) {
      fail_folder_gone(folder.path);
    }
    return items;
  }

  std::optional<Item> describe(const std::string& id, const std::stop_token& stop) override {
    return describe_at(id, stop, 0);
  }

  std::optional<std::string> current_tag(const Item& file, const std::stop_token& stop) override {
    const auto entry = graph_->get(location_.item(file.id) + "?$select=id,cTag,eTag,size,lastModifiedDateTime,deleted",
                                   in_quotes(file.path), stop);
    if (!entry || member(*entry, "deleted").is_object()) return std::nullopt;
    return content_tag(*entry);
  }

  std::optional<File> fetch(const Item& file, const Spool& spool, const std::stop_token& stop) override {
    File content = File::anonymous(spool.folder);
    const std::string resource = location_.item(file.id) + "/content";
    if (!graph_->download(resource, file, content, spool.first_bytes, stop)) return std::nullopt;
    return content;
  }

  std::optional<Item> follow_link(const std::string& link, const std::stop_token& stop) override {
    const auto url = parse_url(link);
    if (!url || url->host != graph_->site().host) return std::nullopt;
    // An application with Sites.Selected may not ask Graph about a link, so one that holds its path is read here.
    if (const auto path = path_in_link(*url)) {
      const auto top = graph_->get(location_.top() + "?$select=id,webUrl", "the library", stop);
      const auto top_url = parse_url(top ? text_member(*top, "webUrl") : "");
      const auto top_path = top_url ? path_in_link(*top_url) : std::nullopt;
      if (!top_path || !fold_case(*path + "/").starts_with(fold_case(*top_path + "/"))) return std::nullopt;
      const std::vector<std::string> names = split(*path, '/');
      return find(join({names.begin() + std::ssize(split(*top_path, '/')), names.end()}, "/"), stop);
    }
    const HttpReply reply = graph_->request(shared_item_resource(link), stop);
    if (is_denial(reply) && !graph_->as_user()) {
      fail("access_denied", fmt::format("the application may not follow a sharing link ({}).", graph_status(reply)),
           "Open the link in a browser, and copy the address that it leads to.");
    }
    const auto entry = is_denial(reply) || reply.status == 400 ? std::nullopt : graph_->object_in(reply, "the link");
    if (!entry || text_member(member(*entry, "parentReference"), "driveId") != location_.drive_id) return std::nullopt;
    return describe(text_member(*entry, "id"), stop);
  }

  std::string page_of(const Item& file, const std::stop_token& stop) override {
    const auto entry = graph_->get(location_.item(file.id) + "?$select=id,webUrl", in_quotes(file.path), stop);
    const std::string page = entry ? text_member(*entry, "webUrl") : "";
    return page.starts_with("https://") ? page : "";
  }

  void put(const File& content, const std::string& path, const std::stop_token& stop) override {
    deliver_to_library(*graph_, *this, location_, content, path, stop);
  }

 private:
  bool starts_at_folder() const { return !location_.folder_id.empty(); }

  std::optional<Item> describe_at(const std::string& id, const std::stop_token& stop, int depth) {
    const HttpReply reply =
        graph_->request(fmt::format("{}?$select={}{}", location_.item(id), kItemFields, kPlaceFields), stop);
    // Whoever was given one folder is refused what has been moved out of it.
    if (starts_at_folder() && graph_->as_user() && is_denial(reply)) return std::nullopt;
    const auto entry = graph_->object_in(reply, "an item of the library");
    return entry ? place(*entry, std::nullopt, stop, depth) : std::nullopt;
  }

  // The entry with its whole path, climbing through its folders if it does not state that beyond doubt. Nothing
  // if it lies outside the store.
  std::optional<Item> place(const Json& entry, const std::optional<std::string>& expected_folder,
                            const std::stop_token& stop, int depth) {
    const std::string parent_id = text_member(member(entry, "parentReference"), "id");
    if (starts_at_folder() && text_member(entry, "id") == location_.folder_id) return find("", stop);
    if (starts_at_folder() && parent_id == location_.folder_id) return library_item(entry, "");
    if (const auto folder = (starts_at_folder() ? stated_ending : stated_folder)(entry, expected_folder)) {
      return library_item(entry, *folder);
    }
    if (member(entry, "root").is_object() || parent_id.empty())
      return starts_at_folder() ? std::nullopt : find("", stop);
    if (depth > kDeepestFolder) fail_bad_reply(Graph::kName, "folders that lie inside each other");
    const auto parent = describe_at(parent_id, stop, depth + 1);
    return parent ? library_item(entry, parent->path) : std::nullopt;
  }

  std::shared_ptr<Graph> graph_;
  Location location_;
  unsigned concurrency_ = http_concurrency();
};

}  // namespace

std::unique_ptr<FileTarget> open_library(std::shared_ptr<Graph> graph, const Location& location) {
  return std::make_unique<LibraryStore>(std::move(graph), location);
}

}  // namespace sheaf
