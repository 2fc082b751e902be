#pragma once

// Drive's files by their IDs: metadata, the children of a folder, and bytes. drive_store.h adds the paths.

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "connectors/google/google_client.h"

namespace sheaf {

struct DriveLink {
  std::string id;
  std::string resource_key;  // Some files that are shared by link cannot be reached without it.
};

// Takes the link to a folder, a file or a spreadsheet.
std::optional<DriveLink> parse_drive_link(std::string_view text);

struct DriveFile {
  enum class Kind { bytes, folder, spreadsheet, shortcut };

  std::string id;
  std::string name;
  Kind kind = Kind::bytes;
  std::string parent_id;
  std::string drive_id;  // Of its shared drive, if it is in one.
  std::string md5;       // Only uploaded bytes have one.
  std::string version;
  std::int64_t size = 0;
  Micros modified_at = 0;
  std::string target_id;  // Of a shortcut.
  bool target_is_folder = false;
  std::string page;
};

// Safe to share between threads.
class DriveFiles {
 public:
  explicit DriveFiles(const ConnectionAccess& access) : client_(access) {}

  const std::string& email() const { return client_.email(); }
  void remember_key(const DriveLink& link);
  // Nothing if it is deleted, in the bin, or not shared with the account.
  std::optional<DriveFile> get(const std::string& id, const std::stop_token& stop);
  // Each once. Nothing if the folder is gone.
  std::optional<std::vector<DriveFile>> children(const std::string& folder_id, const std::stop_token& stop);
  // Writes the file's content into `into`, or as much as fits in `first_bytes`. False if it is gone.
  bool download(const Item& file, const File& into, std::optional<std::int64_t> first_bytes,
                const std::stop_token& stop);

 private:
  DriveFile take(const Json& entry);
  std::vector<std::string> key_header(const std::string& id);
  bool is_intact(const Item& file, const File& content, const std::stop_token& stop);

  GoogleClient client_;
  std::mutex mutex_;
  std::map<std::string, std::string> keys_;    // Resource keys, by ID.
  std::map<std::string, std::string> drives_;  // The shared drives of the folders that have been seen, or "".
};

}  // namespace sheaf
