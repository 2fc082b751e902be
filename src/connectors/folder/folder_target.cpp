#include "connectors/folder/folder_target.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <vector>

#include "base/error.h"
#include "connectors/folder/folder_store.h"

namespace sheaf {
namespace {

class FolderTarget final : public TableStore {
 public:
  FolderTarget(const std::string& root, Clock& clock) : root_(root), store_(open_folder_store(root, clock)) {}

  FileStore& files() override { return *store_; }

  void put(const File& content, const std::string& path, const std::stop_token& stop) override {
    write(content, path, /*replaces=*/true, stop);
  }

  bool create(const File& content, const std::string& path, const std::stop_token& stop) override {
    return write(content, path, /*replaces=*/false, stop);
  }

  void remove(const std::string& path) override {
    const File folder = make_folder(parent_path(path));
    if (::unlinkat(folder.descriptor(), std::string(file_name(path)).c_str(), 0) != 0 && errno != ENOENT) {
      fail_system("remove " + child_path(root_, path));
    }
  }

 private:
  bool write(const File& content, const std::string& path, bool replaces, const std::stop_token& stop) const {
    const File staging = make_folder(kStagingFolder);
    const File folder = make_folder(parent_path(path));
    const std::string draft_name(file_name(staging_path()));
    const std::string name(file_name(path));
    const int created =
        ::openat(staging.descriptor(), draft_name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (created < 0) fail_system("write in " + staging.path());
    const File draft(created, child_path(root_, path));
    bool is_placed = false;
    try {
      keep_permissions(folder, name, draft);
      copy(content, draft, stop);
      is_placed = move(staging, draft_name, folder, name, replaces);
      if (!is_placed && errno == EISDIR) fail_path_blocked(path, "file");
      if (!is_placed && (replaces || errno != EEXIST)) fail_system("write " + draft.path());
    } catch (const Error&) {
      ::unlinkat(staging.descriptor(), draft_name.c_str(), 0);
      throw;
    }
    if (!replaces) ::unlinkat(staging.descriptor(), draft_name.c_str(), 0);
    folder.sync();
    return is_placed;
  }

  // False leaves the reason in errno. Without `replaces`, the old name may remain.
  static bool move(const File& from, const std::string& old_name, const File& to, const std::string& name,
                   bool replaces) {
    if (replaces) return ::renameat(from.descriptor(), old_name.c_str(), to.descriptor(), name.c_str()) == 0;
    // Many SMB shares have no hard links, and NFS has no rename that refuses to replace.
    if (::renameat2(from.descriptor(), old_name.c_str(), to.descriptor(), name.c_str(), RENAME_NOREPLACE) == 0)
      return true;
    return errno == EINVAL && ::linkat(from.descriptor(), old_name.c_str(), to.descriptor(), name.c_str(), 0) == 0;
  }

  File make_folder(const std::string& path) const {
    if (path.empty()) {
      const int root = ::open(root_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
      if (root < 0) fail_system("open " + root_);
      return {root, root_};
    }
    const File parent = make_folder(parent_path(path));
    const std::string name(file_name(path));
    if (::mkdirat(parent.descriptor(), name.c_str(), 0777) == 0) {
      parent.sync();
    } else if (errno != EEXIST) {
      fail_system("make " + child_path(root_, path));
    }
    const int opened = ::openat(parent.descriptor(), name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (opened < 0 && (errno == ENOTDIR || errno == ELOOP)) fail_path_blocked(path, "folder");
    if (opened < 0) fail_system("open " + child_path(root_, path));
    return {opened, child_path(root_, path)};
  }

  // Some shares have no permissions to set.
  static void keep_permissions(const File& folder, const std::string& name, const File& draft) {
    struct stat old{};
    if (::fstatat(folder.descriptor(), name.c_str(), &old, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(old.st_mode)) {
      ::fchmod(draft.descriptor(), old.st_mode & 0777);
    }
  }

  static void copy(const File& content, const File& draft, const std::stop_token& stop) {
    std::vector<char> buffer(1 << 20);
    std::int64_t done = 0;
    while (const std::size_t count = content.read_at(done, buffer)) {
      throw_if_cancelled(stop);
      draft.write({buffer.data(), count});
      done += static_cast<std::int64_t>(count);
    }
    draft.sync();
  }

  std::string root_;
  std::unique_ptr<FileStore> store_;
};

}  // namespace

std::unique_ptr<TableStore> open_folder_target(const std::string& root, Clock& clock) {
  return std::make_unique<FolderTarget>(root, clock);
}

}  // namespace sheaf
