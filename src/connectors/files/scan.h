// The files below the folder at which a discovery starts.
#pragma once

#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "connectors/file_store.h"

namespace sheaf {

struct Scan {
  std::string top;
  int depth = 0;                                   // How many levels of folders below the top were listed.
  std::map<std::string, std::vector<Item>> files;  // By folder. Each listed folder has an entry.

  // The names that lead from the top to a folder below it.
  std::vector<std::string> names_below_top(const std::string& folder) const;
  // Whether the folder would have been listed, if it were there.
  bool reaches(const std::string& folder) const;
};

// Leaves out the folders of staging and archives.
Scan scan_folders(FileStore& store, const std::string& path, int depth, const std::stop_token& stop);

}  // namespace sheaf
