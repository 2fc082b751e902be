#include "connectors/folder/folder_store.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "base/effort.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "connectors/folder/folder_writes.h"

namespace sheaf {
namespace {

Micros micros_of(const timespec& time) { return time.tv_sec * kSecond + time.tv_nsec / 1000; }

bool means_absent(int error) { return error == ENOENT || error == ENOTDIR || error == ELOOP || error == ENAMETOOLONG; }

Item local_item(const std::string& path, const struct stat& status, bool is_link) {
  return {.id = path,
          .path = path,
          .tag = change_tag(status),
          .size = status.st_size,
          .modified_at = micros_of(status.st_mtim),
          .is_folder = S_ISDIR(status.st_mode),
          .is_link = is_link};
}

// File times advance in ticks, so a second write in the tick of the first would leave the tag as it is. Reading only
// after that tick makes every later write show. Times without a fraction come from a disk that counts in seconds.
void wait_out_tick(const File& file, Clock& clock, const std::stop_token& stop) {
  struct stat status{};
  if (::fstat(file.descriptor(), &status) != 0) fail_system("examine " + file.path());
  const Micros tick = status.st_ctim.tv_nsec == 0 ? 2 * kSecond : 20 * kMillisecond;
  const Micros age = clock.now() - micros_of(status.st_ctim);
  if (age > -tick && age < tick) clock.sleep(tick - age, stop);
}

// Linux refuses a read lease on a file that a process has open for writing (fcntl(2), "Leases"). It tells only the
// file's owner and root, and network file systems refuse leases for other reasons.
bool has_writer(const File& file) {
  constexpr std::uint32_t kNetworkDisks[] = {NFS_SUPER_MAGIC, CIFS_SUPER_MAGIC, SMB2_SUPER_MAGIC};
  struct statfs disk{};
  if (::fstatfs(file.descriptor(), &disk) != 0) return false;
  if (std::ranges::contains(kNetworkDisks, static_cast<std::uint32_t>(disk.f_type))) return false;
  // A writer that comes before the file is closed signals the holder. SIGURG is ignored, where SIGIO would kill.
  ::fcntl(file.descriptor(), F_SETSIG, SIGURG);
  return ::fcntl(file.descriptor(), F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
}

class FolderStore final : public TableStore {
 public:
  // `root` has no links in it. Empty, it confines nothing.
  FolderStore(std::string root, Clock& clock) : root_(std::move(root)), clock_(clock) {}

  bool has_lasting_ids() const override { return false; }
  bool shows_unfinished_files() const override { return true; }
  unsigned concurrency() const override { return available_cores(); }
  std::string top_name() const override { return std::string(file_name(root_)); }

  bool is_open_for_writing(const Item& file) override {
    const std::optional<File> opened = open_inside(file.path);
    return opened && has_writer(*opened);
  }

  bool is_broken_link(const std::string& path, const std::stop_token& /*stop*/) override {
    struct stat status{};
    return ::lstat(on_disk(path).c_str(), &status) == 0 && !resolve_links(on_disk(path));
  }

  std::optional<Item> find(const std::string& path, const std::stop_token& stop) override {
    if (locate(path)) return describe(path, stop);
    if (path == parent_path(path)) return std::nullopt;
    return find_by_listing(*this, path, stop);
  }

  std::vector<Item> list(const Item& folder, const std::stop_token& stop) override {
    const std::optional<File> opened = open_inside(folder.path);
    if (!opened) fail_folder_gone(folder.path);
    const std::unique_ptr<DIR, int (*)(DIR*)> entries(::fdopendir(::dup(opened->descriptor())), &::closedir);
    if (!entries) fail_system("list " + opened->path());
    std::vector<Item> items;
    while (true) {
      throw_if_cancelled(stop);
      errno = 0;
      const dirent* entry = ::readdir(entries.get());
      if (entry == nullptr && errno != 0) fail_system("list " + opened->path());
      if (entry == nullptr) return items;
      const std::string name = entry->d_name;
      if (name == "." || name == "..") continue;
      if (auto item = examine(opened->descriptor(), name, child_path(folder.path, name))) items.push_back(*item);
    }
  }

  std::optional<Item> describe(const std::string& id, const std::stop_token& /*stop*/) override {
    const auto folder = resolve_links(on_disk(parent_path(id)));
    if (!folder || !is_within(*folder, root_) || (!root_.empty() && file_name(id) == "..")) return std::nullopt;
    return examine(AT_FDCWD, on_disk(id), id);
  }

  std::optional<File> fetch(const Item& file, const Spool& /*spool*/, const std::stop_token& stop) override {
    throw_if_cancelled(stop);
    std::optional<File> opened = open_inside(file.path);
    if (opened) wait_out_tick(*opened, clock_, stop);
    return opened;
  }

  void put(const File& content, const std::string& path, const std::stop_token& stop) override {
    write_below(root_, content, path, /*replaces=*/true, stop);
  }

  bool create(const File& content, const std::string& path, const std::stop_token& stop) override {
    return write_below(root_, content, path, /*replaces=*/false, stop);
  }

  void remove(const std::string& path) override { remove_below(root_, path); }

 private:
  std::string on_disk(const std::string& path) const {
    if (path.empty()) return root_.empty() ? "." : root_;
    return child_path(root_, path);
  }

  // Where the path leads, once links are followed. Leading out of the root is an error.
  std::optional<std::string> locate(const std::string& path) const {
    auto resolved = resolve_links(on_disk(path));
    if (resolved && !is_within(*resolved, root_)) fail_outside_root(path);
    return resolved;
  }

  // Opens one name at a time and follows no link, so that none swapped in after the check can lead out.
  std::optional<File> open_inside(const std::string& path) const {
    const auto resolved = locate(path);
    if (!resolved) return std::nullopt;
    const std::vector<std::string> names = split(*resolved, '/');
    std::optional<File> file;
    for (const std::string& name : names) {
      const int mode = &name == &names.back() ? O_RDONLY | O_NONBLOCK : O_PATH;
      const int descriptor = ::openat(file ? file->descriptor() : AT_FDCWD, name.empty() ? "/" : name.c_str(),
                                      mode | O_NOFOLLOW | O_CLOEXEC);
      if (descriptor < 0 && means_absent(errno)) return std::nullopt;
      if (descriptor < 0) fail_system("open " + on_disk(path));
      file = File(descriptor, on_disk(path));
    }
    return file;
  }

  // Nothing for what is neither a file nor a folder. A link that leads out of the root tells nothing of its target:
  // it passes for a file, so that a glob that takes it gets an error and no shorter table.
  std::optional<Item> examine(int folder, const std::string& name, const std::string& path) const {
    struct stat status{};
    if (::fstatat(folder, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
      if (means_absent(errno)) return std::nullopt;
      fail_system("examine " + on_disk(path));
    }
    const bool is_link = S_ISLNK(status.st_mode);
    if (is_link) {
      const auto target = resolve_links(on_disk(path));
      if (target && !is_within(*target, root_)) return local_item(path, status, is_link);
      if (!target || ::stat(target->c_str(), &status) != 0) return std::nullopt;
    }
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) return std::nullopt;
    return local_item(path, status, is_link);
  }

  std::string root_;
  Clock& clock_;
};

}  // namespace

std::optional<std::string> resolve_links(const std::string& path) {
  const std::unique_ptr<char, decltype(&std::free)> resolved(::realpath(path.c_str(), nullptr), &std::free);
  if (resolved) return resolved.get();
  if (means_absent(errno)) return std::nullopt;
  fail_system("examine " + path);
}

std::unique_ptr<TableStore> open_folder_store(std::string root, Clock& clock) {
  return std::make_unique<FolderStore>(std::move(root), clock);
}

std::unique_ptr<FileStore> open_local_disk() { return open_folder_store("", system_clock()); }

}  // namespace sheaf
