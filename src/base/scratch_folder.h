#pragma once

#include <string>

#include "base/file.h"

namespace sheaf {

// A private folder in the temporary one, which goes with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
  File lock_{-1, ""};  // The open folder, whose lock says that its process is alive.
};

// Removes the scratch folders of this user's processes that were killed. It never fails.
void remove_abandoned_scratch_folders();

}  // namespace sheaf
