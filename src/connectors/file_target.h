// The interface of every store that files can be delivered to.
#pragma once

#include <stop_token>
#include <string>

#include "base/file.h"
#include "connectors/file_store.h"

namespace sheaf {

// At the store's top. It holds files on their way.
inline constexpr const char* kStagingFolder = "_sheaf_staging";

class FileTarget : public FileStore {
 public:
  // Makes `content` the file at `path`, creating the folders it needs. A reader gets the whole old file or the whole
  // new one, because the bytes go to staging_path() first and are then moved. A failure leaves the old file. `path`
  // starts at the store's top, and none of its names is empty, "." or "..".
  virtual void put(const File& content, const std::string& path, const std::stop_token& stop) = 0;
};

// A store that can settle which of two writers was first, which a Delta table needs.
class TableStore : public FileTarget {
 public:
  // As put(), but if there is a file at `path` already, it changes nothing and gives false. If the store's reply was
  // lost and the request sent again, that file can be this very one.
  virtual bool create(const File& content, const std::string& path, const std::stop_token& stop) = 0;
  // Removes a file, if it is there.
  virtual void remove(const std::string& path) = 0;
};

// A new name in the staging folder. Its ending is no table's, so that nothing takes it for data.
std::string staging_path();

// For put(), when something else stands where it needs a "file" or a "folder".
[[noreturn]] void fail_path_blocked(const std::string& path, const char* needed);

}  // namespace sheaf
