#include "base/scratch_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "base/error.h"

namespace sheaf {
namespace {

constexpr std::string_view kScratchPrefix = "sheaf-scratch-";
constexpr std::size_t kScratchNameBytes = 8;

File open_scratch(const std::string& path) {
  return {::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), path};
}

bool is_scratch_name(std::string_view name) {
  return name.starts_with(kScratchPrefix) && name.size() == kScratchPrefix.size() + 2 * kScratchNameBytes &&
         name.find_first_not_of("0123456789abcdef", kScratchPrefix.size()) == std::string_view::npos;
}

}  // namespace

ScratchFolder::ScratchFolder() {
  remove_abandoned_scratch_folders();
  // Until it is locked, another process can take the new folder for an abandoned one.
  do {
    path_ = temporary_folder() + "/" + std::string(kScratchPrefix) + random_hex(kScratchNameBytes);
    if (::mkdir(path_.c_str(), 0700) != 0) fail_system("make a folder in " + temporary_folder());
    lock_ = open_scratch(path_);
    ::flock(lock_.descriptor(), LOCK_SH);
  } while (::access(path_.c_str(), F_OK) != 0);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void remove_abandoned_scratch_folders() {
  std::error_code unlisted;
  for (std::filesystem::directory_iterator entry(temporary_folder(), unlisted), end; !unlisted && entry != end;
       entry.increment(unlisted)) {
    const std::string& path = entry->path().native();
    if (!is_scratch_name(file_name(path))) continue;
    const File folder = open_scratch(path);
    struct stat status{};
    const bool is_own = ::fstat(folder.descriptor(), &status) == 0 && status.st_uid == ::geteuid();
    if (!is_own || ::flock(folder.descriptor(), LOCK_EX | LOCK_NB) != 0) continue;
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
}

}  // namespace sheaf
