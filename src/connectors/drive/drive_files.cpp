#include "connectors/drive/drive_files.h"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "connectors/json_reply.h"
#include "writers/local_output.h"

namespace sheaf {
namespace {

constexpr const char* kDriveFields =
    "id,name,mimeType,parents,driveId,md5Checksum,version,size,modifiedTime,trashed,resourceKey,shortcutDetails,"
    "webViewLink";
constexpr std::string_view kDriveFolder = "application/vnd.google-apps.folder";

// An ID goes into addresses, headers and the text of a query as it is.
bool is_drive_id(const std::string& id) { return !id.empty() && percent_encode(id) == id && !id.contains('.'); }

std::string md5_of(const File& content) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state(EVP_MD_CTX_new(), &EVP_MD_CTX_free);
  EVP_DigestInit(state.get(), EVP_md5());
  copy_bytes(content, [&](std::string_view bytes) { EVP_DigestUpdate(state.get(), bytes.data(), bytes.size()); });
  std::string digest(16, '\0');
  EVP_DigestFinal(state.get(), reinterpret_cast<unsigned char*>(digest.data()), nullptr);
  return to_hex(digest);
}

}  // namespace

std::optional<DriveLink> parse_drive_link(std::string_view text) {
  const auto url = parse_url(trim(text));
  if (!url || (url->host != "drive.google.com" && url->host != "docs.google.com")) return std::nullopt;
  const std::vector<std::string> names = split(url->path, '/');
  const auto marker =
      std::ranges::find_if(names, [](const std::string& name) { return name == "folders" || name == "d"; });
  DriveLink link{names.end() - marker > 1 ? marker[1] : field_value(url->query, "id").value_or(""),
                 field_value(url->query, "resourcekey").value_or("")};
  return is_drive_id(link.id) ? std::optional(link) : std::nullopt;
}

void DriveFiles::remember_key(const DriveLink& link) {
  const std::scoped_lock lock(mutex_);
  if (is_drive_id(link.resource_key)) keys_[link.id] = link.resource_key;
}

std::vector<std::string> DriveFiles::key_header(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  if (!keys_.contains(id)) return {};
  return {fmt::format("X-Goog-Drive-Resource-Keys: {}/{}", id, keys_[id])};
}

DriveFile DriveFiles::take(const Json& entry) {
  using enum DriveFile::Kind;
  const std::string type = text_member(entry, "mimeType");
  const Json& parents = array_member(entry, "parents");
  const Json& target = member(entry, "shortcutDetails");
  DriveFile file{.id = text_member(entry, "id"),
                 .name = text_member(entry, "name"),
                 .kind = type == kDriveFolder                                ? folder
                         : type == "application/vnd.google-apps.spreadsheet" ? spreadsheet
                         : target.is_object()                                ? shortcut
                                                                             : bytes,
                 .parent_id = !parents.empty() && parents[0].is_string() ? parents[0].get<std::string>() : "",
                 .drive_id = text_member(entry, "driveId"),
                 .md5 = text_member(entry, "md5Checksum"),
                 .version = text_member(entry, "version"),
                 .size = parse_integer(text_member(entry, "size")).value_or(0),
                 .modified_at = time_member(entry, "modifiedTime"),
                 .target_id = text_member(target, "targetId"),
                 .target_is_folder = text_member(target, "targetMimeType") == kDriveFolder,
                 .page = text_member(entry, "webViewLink")};
  if (!is_drive_id(file.id) || file.name.empty())
    fail_bad_reply(GoogleClient::kDrive, "a file without a usable name or ID");
  remember_key({file.id, text_member(entry, "resourceKey")});
  remember_key({file.target_id, text_member(target, "targetResourceKey")});
  const std::scoped_lock lock(mutex_);
  if (file.kind == folder) drives_[file.id] = file.drive_id;
  return file;
}

std::optional<DriveFile> DriveFiles::get(const std::string& id, const std::stop_token& stop) {
  if (!is_drive_id(id)) return std::nullopt;
  const std::string url = fmt::format("/{}?supportsAllDrives=true&fields={}", id, kDriveFields);
  const HttpReply reply = client_.get_drive({.url = url, .headers = key_header(id)}, stop);
  if (reply.status == 404) return std::nullopt;
  if (reply.status != 200) GoogleClient::refuse_drive(reply);
  const Json entry = reply_object(GoogleClient::kDrive, reply);
  return member(entry, "trashed") == true ? std::nullopt : std::optional(take(entry));
}

std::optional<std::vector<DriveFile>> DriveFiles::children(const std::string& folder_id, const std::stop_token& stop) {
  Fields query{{"q", fmt::format("'{}' in parents and trashed=false", folder_id)}};
  if (const std::scoped_lock lock(mutex_); !drives_[folder_id].empty()) {
    query.append_range(Fields{{"corpora", "drive"}, {"driveId", drives_[folder_id]}});
  }
  std::map<std::string, DriveFile> files;
  for (const Json& entry : client_.list_drive(query, kDriveFields, key_header(folder_id), stop)) {
    DriveFile file = take(entry);
    files[file.id] = file;
  }
  // A folder that is gone is listed as empty, with no error.
  if (files.empty() && !get(folder_id, stop)) return std::nullopt;
  return std::ranges::to<std::vector>(std::move(files) | std::views::values);
}

// Bytes that are not the listed ones will do if the file has since become them. The run then sees its new tag.
bool DriveFiles::is_intact(const Item& file, const File& content, const std::stop_token& stop) {
  const std::string md5 = md5_of(content);
  if (md5 == file.tag) return true;
  const auto now = get(file.id, stop);
  return !now || now->md5.empty() || now->md5 == md5;
}

bool DriveFiles::download(const Item& file, const File& into, std::optional<std::int64_t> first_bytes,
                          const std::stop_token& stop) {
  const HttpRequest request{.url = fmt::format("/{}?supportsAllDrives=true&alt=media", file.id),
                            .headers = key_header(file.id),
                            .into = &into,
                            .most_bytes = first_bytes.value_or(limits().file_bytes.value)};
  const auto attempt = [&] {
    HttpReply reply = client_.try_drive(request, stop);
    if (!reply.ok() || is_intact(file, into, stop)) return reply;
    return HttpReply{.verdict = HttpReply::Verdict::failed_for_now,
                     .problem = "the download does not match its checksum"};
  };
  const HttpReply reply = client_.retrier().run(GoogleClient::kDrive, attempt, stop);
  if (reply.too_large && !first_bytes) limits().file_bytes.refuse("the size of the file", {.file = file.path});
  if (reply.status == 403) {
    fail("download_refused",
         fmt::format("Google Drive lists this file but will not hand it over ({}).",
                     in_quotes(GoogleClient::drive_reason(reply))),
         "See in Drive whether it is flagged, or whether viewers may not download it. Or leave it out with exclude.",
         {.file = file.path});
  }
  if (reply.status != 200 && reply.status != 404) GoogleClient::refuse_drive(reply);
  return reply.status == 200;
}

}  // namespace sheaf
