#include "connectors/sharepoint/library_delivery.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "connectors/file_target.h"
#include "connectors/json_reply.h"

namespace sheaf {
namespace {

// A larger file goes in parts where it can, so that a broken connection costs one part and memory holds no more.
constexpr std::int64_t kLargestSmallUpload = 4'000'000;
constexpr std::int64_t kLargestSimpleUpload = 250'000'000;
constexpr std::int64_t kUploadPartBytes = 16LL * 320 * 1024;  // Graph takes only multiples of 320 KiB.
constexpr const char* kOnConflict = "@microsoft.graph.conflictBehavior";
constexpr const char* kBinaryBody = "Content-Type: application/octet-stream";

std::string file_bytes(const File& file, std::int64_t offset, std::int64_t most) {
  std::string bytes(most, '\0');
  bytes.resize(file.read_at(offset, bytes));
  return bytes;
}

bool is_success(const HttpReply& reply) { return reply.status == 200 || reply.status == 201 || reply.status == 204; }

// Uploads one file and moves it into place. Any request may be sent twice, when its first reply is lost.
class LibraryDelivery {
 public:
  LibraryDelivery(Graph& graph, FileStore& store, const Location& location, const std::string& path,
                  const std::stop_token& stop)
      : graph_(graph), store_(store), location_(location), path_(path), stop_(stop) {}

  void deliver(const File& content) {
    const std::optional<Item> old = store_.find(path_, stop_);
    if (old && old->is_folder) fail_in_the_way(*old);
    staging_ = make_folder(kStagingFolder);
    const std::string folder = make_folder(parent_path(path_));
    const std::string staged = content.size() > kLargestSmallUpload ? upload_in_parts(content) : upload(content);
    try {
      // A library that requires check-out hides a new file from everyone else until its first check-in. That comes
      // before the move, so that the old file never gives way to a hidden one. The move is an edit, and needs another.
      const bool needs_check_in = is_checked_out(staged);
      if (needs_check_in) {
        check_in(staged);
        const HttpReply reply =
            graph_.send(json_request("POST", location_.item(staged) + "/checkout", Json::object()), stop_);
        if (!is_success(reply) && !is_checked_out(staged)) require(reply);
      }
      const HttpReply reply = graph_.send(move(staged, folder, file_name(path_)), stop_);
      reply.status == 409 && old ? replace_in_two_steps(staged, *old, folder) : require(reply);
      if (needs_check_in) check_in(staged);
    } catch (const Error&) {
      // By its name, not its ID: a move whose reply was lost may have taken place.
      graph_.try_once({.url = graph_.address_of(staged_resource()), .method = "DELETE"});
      throw;
    }
  }

 private:
  HttpRequest json_request(const char* method, const std::string& resource, const Json& body) const {
    return {.url = graph_.address_of(resource),
            .method = method,
            .headers = {"Content-Type: application/json"},
            .body = json_line(body)};
  }

  HttpRequest move(const std::string& id, const std::string& folder, std::string_view name) const {
    return json_request("PATCH", fmt::format("{}?{}=replace", location_.item(id), kOnConflict),
                        {{"name", name}, {"parentReference", {{"id", folder}}}});
  }

  std::string staged_resource() const {
    return fmt::format("{}:/{}", location_.item(staging_), file_name(staged_path_));
  }

  // Creates the folder and those above it, where they are missing. Returns its ID.
  std::string make_folder(const std::string& path) {
    if (path.empty()) return id_in(graph_.request(location_.top() + "?$select=id", stop_));
    std::optional<Item> found = store_.find(path, stop_);
    if (!found) {
      const std::string children = location_.item(make_folder(parent_path(path))) + "/children";
      const Json folder{{"name", file_name(path)}, {"folder", Json::object()}, {kOnConflict, "fail"}};
      const HttpReply reply = graph_.send(json_request("POST", children, folder), stop_);
      if (reply.status == 409) found = store_.find(path, stop_);  // Another delivery was quicker.
      if (!found) return id_in(reply);
    }
    if (!found->is_folder) fail_in_the_way(*found);
    return found->id;
  }

  std::string upload(const File& content) {
    return id_in(graph_.send({.url = graph_.address_of(staged_resource() + ":/content"),
                              .method = "PUT",
                              .headers = {kBinaryBody},
                              .body = file_bytes(content, 0, content.size())},
                             stop_));
  }

  bool is_checked_out(const std::string& id) {
    const HttpReply reply = graph_.request(location_.item(id) + "?$select=id,publication", stop_);
    require(reply);
    return text_member(member(parse_leniently(reply.body), "publication"), "level") == "checkout";
  }

  void check_in(const std::string& id) {
    const Json options{{"checkInAs", "published"}, {"comment", "Delivered by Sheaf"}};
    const HttpReply reply = graph_.send(json_request("POST", location_.item(id) + "/checkin", options), stop_);
    if (is_success(reply) || !is_checked_out(id)) return;
    fail("write_failed", fmt::format("the library requires a check-in, and refused it ({}).", graph_status(reply)),
         "Give each required column of the library a default value, or deliver to another library.", {.file = path_});
  }

  std::string upload_in_parts(const File& content) {
    const Json options{{"item", {{kOnConflict, "replace"}}}};
    const HttpReply reply =
        graph_.send(json_request("POST", staged_resource() + ":/createUploadSession", options), stop_);
    require(reply);
    const std::string url = text_member(reply_object(Graph::kName, reply), "uploadUrl");
    try {
      return send_parts(content, url);
    } catch (const Error&) {
      graph_.try_once({.url = url, .method = "DELETE"});
      throw;
    }
  }

  std::string send_parts(const File& content, const std::string& url) {
    const std::int64_t total = content.size();
    for (std::int64_t offset = 0; offset < total;) {
      HttpRequest part{.url = url, .method = "PUT", .body = file_bytes(content, offset, kUploadPartBytes)};
      part.headers = {kBinaryBody,
                      fmt::format("Content-Range: bytes {}-{}/{}", offset, offset + std::ssize(part.body) - 1, total)};
      HttpReply reply = graph_.send(part, stop_);
      if (is_success(reply)) return id_in(reply);
      if (reply.status == 401) return upload_without_session(content);
      if (reply.status == 416) reply = graph_.send({.url = url}, stop_);  // It has that part already.
      if (reply.status == 404) break;                                     // It has them all, or has expired.
      if (reply.status != 202) require(reply);
      offset = next_offset(reply, offset);
    }
    if (const auto whole = store_.find(staged_path_, stop_)) return whole->id;
    fail_later("upload_interrupted", "SharePoint ended the upload before the file was whole.", "Try again.",
               {.file = path_});
  }

  // An upload session's address carries its own token, unless the tenant has switched pre-authentication off.
  std::string upload_without_session(const File& content) {
    if (content.size() <= kLargestSimpleUpload) return upload(content);
    fail("write_failed",
         "the file is over 250 MB, and SharePoint refuses the pre-authenticated address that its upload needs (HTTP "
         "401).",
         "Deliver it as .parquet, which is smaller, or ask a SharePoint administrator to allow the feature "
         "UploadSession for this application with Set-SPOTenantPreAuthSettings.",
         {.file = path_});
  }

  static std::int64_t next_offset(const HttpReply& reply, std::int64_t previous) {
    const Json body = parse_leniently(reply.body);
    const Json& ranges = array_member(body, "nextExpectedRanges");
    const std::string first = !ranges.empty() && ranges[0].is_string() ? ranges[0].get<std::string>() : "";
    const std::int64_t offset = parse_integer(first.substr(0, first.find('-'))).value_or(0);
    if (offset <= previous) fail_bad_reply(Graph::kName, "a reply that does not say where the upload goes on");
    return offset;
  }

  // Where a move will not replace a file, the old one steps aside first. For that moment there is none.
  void replace_in_two_steps(const std::string& staged, const Item& old, const std::string& folder) {
    try {
      require(graph_.send(move(old.id, staging_, file_name(staging_path())), stop_));
      require(graph_.send(move(staged, folder, file_name(path_)), stop_));
    } catch (const Error&) {
      graph_.try_once(move(old.id, folder, file_name(old.path)));
      throw;
    }
    graph_.try_once({.url = graph_.address_of(location_.item(old.id)), .method = "DELETE"});
  }

  std::string id_in(const HttpReply& reply) const {
    require(reply);
    std::string id = text_member(parse_leniently(reply.body), "id");
    if (id.empty()) fail_bad_reply(Graph::kName, "an item without an ID");
    return id;
  }

  void require(const HttpReply& reply) const {
    if (is_success(reply)) return;
    const std::string status = graph_status(reply);
    const Place place{.file = path_};
    if (is_denial(reply)) {
      fail("write_denied", fmt::format("the connection may not write there ({}).", status),
           graph_.as_user() ? "Ask the site's owner to let the account edit this folder."
                            : "Grant the application the role write on the site, in place of read.",
           place);
    }
    if (reply.status == 423) {
      fail_later("file_locked", fmt::format("the file is open or checked out in SharePoint ({}).", status),
                 "Close it or check it in. The next run delivers it.", place);
    }
    if (reply.status == 507) {
      fail("write_failed", fmt::format("the site has no room left ({}).", status),
           "Empty its recycle bin, or ask for more storage.", place);
    }
    fail("write_failed", fmt::format("SharePoint refused to store the file ({}).", status),
         R"(Check the path: it stays under 400 characters, and no name holds " * : < > ? \ | or ends with a space.)",
         place);
  }

  [[noreturn]] void fail_in_the_way(const Item& item) const {
    fail("write_failed",
         fmt::format("the {} {} is in the way.", item.is_folder ? "folder" : "file", in_quotes(item.path)),
         "Move it, or deliver to another path.", {.file = path_});
  }

  Graph& graph_;
  FileStore& store_;
  const Location& location_;
  const std::string& path_;
  const std::stop_token& stop_;
  std::string staged_path_ = staging_path();
  std::string staging_;  // The ID of the staging folder.
};

}  // namespace

void deliver_to_library(Graph& graph, FileStore& store, const Location& location, const File& content,
                        const std::string& path, const std::stop_token& stop) {
  LibraryDelivery(graph, store, location, path, stop).deliver(content);
}

}  // namespace sheaf
