#include <sys/stat.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/glob.h"
#include "base/limits.h"
#include "base/text.h"
#include "connectors/files/match.h"
#include "connectors/folder/folder_store.h"

namespace sheaf {

std::vector<Item> match_local_files(const std::vector<std::string>& arguments, const ReadSettings& settings,
                                    const std::stop_token& stop, Findings* notices) {
  const std::unique_ptr<FileStore> disk = open_local_disk();
  std::vector<Item> files;
  std::set<std::tuple<dev_t, ino_t, std::string>> seen;  // By folder and name: `a.csv` and `./a.csv` are one file.
  std::int64_t bytes = 0;
  for (const std::string& argument : arguments) {
    struct stat status{};
    const bool exists = ::stat(argument.c_str(), &status) == 0;
    // The shell has usually expanded the glob already, and then `exclude` and the lock files are left to us.
    const bool unwanted = settings.excludes(argument) || file_name(argument).starts_with("~$");
    if (exists && unwanted && arguments.size() > 1) continue;
    if (exists && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) {
      fail("file_access", "this is a pipe or a device, and Sheaf needs to go back in what it reads.",
           "Save the data to a file, or pipe it in and give - as the path.", {.file = argument});
    }
    std::string pattern = exists ? literal_pattern(argument) : argument;
    while (pattern.size() > 1 && pattern.ends_with('/')) pattern.pop_back();
    Matches matches = match_files(*disk, {pattern}, settings, stop);
    if (matches.files.empty()) throw Error(Failure::failed, std::move(matches.findings));
    if (notices != nullptr) append(*notices, std::move(matches.notices));
    for (MatchedFile& file : matches.files) {
      const std::string folder = child_path(parent_path(file.item.path), ".");
      if (::stat(folder.c_str(), &status) != 0) fail_system("examine " + folder);
      if (!seen.emplace(status.st_dev, status.st_ino, file_name(file.item.path)).second) continue;
      if (file.item.size <= limits().file_bytes.value) bytes += file.item.size;
      files.push_back(std::move(file.item));
    }
    limits().files.check(std::ssize(files), "the number of matching files");
    limits().total_bytes.check(bytes, "the size of the matching files together");
  }
  if (files.empty())
    fail("no_files", "every file is excluded, or a lock file.", "Name other files, or change exclude.");
  std::ranges::sort(files, [](const Item& a, const Item& b) { return path_less(a.path, b.path); });
  return files;
}

}  // namespace sheaf
