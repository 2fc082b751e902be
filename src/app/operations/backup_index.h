// backup.json: the files of a backup, and what each must hold.
#pragma once

#include <cstdint>
#include <map>
#include <stop_token>
#include <string>

#include "base/calendar.h"
#include "store/history.h"

namespace sheaf {

inline constexpr const char* kBackupCatalog = "catalog.db";

struct FileSum {
  std::int64_t bytes = 0;
  std::string digest;

  bool operator==(const FileSum&) const = default;
};

struct BackupIndex {
  Micros made_at = 0;
  std::map<std::string, FileSum> files;  // By their paths in the backup.
};

void write_backup_index(const BackupIndex& index, const std::string& folder);
// Its paths are only those that a backup can have, so none leads out of the folder.
BackupIndex read_backup_index(const std::string& folder);

[[noreturn]] void fail_damaged_backup(const std::string& folder, const std::string& what);

// Also copies it to a new private file, unless `copy` is empty.
FileSum sum_file(const std::string& path, const std::string& copy, const std::stop_token& stop);

// Whether `path` is a copy of a snapshot or a manifest of these versions that is no longer as it was published.
bool is_damaged_copy(const std::string& path, const std::vector<Version>& versions, const std::stop_token& stop);

}  // namespace sheaf
