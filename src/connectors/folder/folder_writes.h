// Changes to the files of a folder connection. They follow no link below `root`, so nothing outside it is touched.
#pragma once

#include <stop_token>
#include <string>

#include "base/file.h"

namespace sheaf {

// With `replaces` it is FileTarget::put(), and without it TableStore::create().
bool write_below(const std::string& root, const File& content, const std::string& path, bool replaces,
                 const std::stop_token& stop);
void remove_below(const std::string& root, const std::string& path);

}  // namespace sheaf
