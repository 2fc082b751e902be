#include "connectors/folder/folder_writes.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "base/error.h"
#include "connectors/file_target.h"
#include "writers/local_output.h"

namespace sheaf {
namespace {

// False leaves the reason in errno. Without `replaces`, the old name may remain.
bool move_file(const File& from, const std::string& old_name, const File& to, const std::string& name, bool replaces) {
  if (replaces) return ::renameat(from.descriptor(), old_name.c_str(), to.descriptor(), name.c_str()) == 0;
  // Many SMB shares have no hard links, and NFS has no rename that refuses to replace.
  if (::renameat2(from.descriptor(), old_name.c_str(), to.descriptor(), name.c_str(), RENAME_NOREPLACE) == 0)
    return true;
  return errno == EINVAL && ::linkat(from.descriptor(), old_name.c_str(), to.descriptor(), name.c_str(), 0) == 0;
}

File make_folder(const std::string& root, const std::string& path) {
  if (path.empty()) {
    const int top = ::open(root.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (top < 0) fail_system("open " + root);
    return {top, root};
  }
  const File parent = make_folder(root, parent_path(path));
  const std::string name(file_name(path));
  if (::mkdirat(parent.descriptor(), name.c_str(), 0777) == 0) {
    parent.sync();
  } else if (errno != EEXIST) {
    fail_system("make " + child_path(root, path));
  }
  const int opened = ::openat(parent.descriptor(), name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (opened < 0 && (errno == ENOTDIR || errno == ELOOP)) fail_path_blocked(path, "folder");
  if (opened < 0) fail_system("open " + child_path(root, path));
  return {opened, child_path(root, path)};
}

// Some shares have no permissions to set.
void keep_permissions(const File& folder, const std::string& name, const File& draft) {
  struct stat old{};
  if (::fstatat(folder.descriptor(), name.c_str(), &old, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(old.st_mode)) {
    ::fchmod(draft.descriptor(), old.st_mode & 0777);
  }
}

}  // namespace

bool write_below(const std::string& root, const File& content, const std::string& path, bool replaces,
                 const std::stop_token& stop) {
  const File staging = make_folder(root, kStagingFolder);
  const File folder = make_folder(root, parent_path(path));
  const std::string draft_name(file_name(staging_path()));
  const std::string name(file_name(path));
  const int created = ::openat(staging.descriptor(), draft_name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (created < 0) fail_system("write in " + staging.path());
  const File draft(created, child_path(root, path));
  bool is_placed = false;
  try {
    keep_permissions(folder, name, draft);
    copy_bytes(content, [&](std::string_view bytes) {
      throw_if_cancelled(stop);
      draft.write(bytes);
    });
    draft.sync();
    is_placed = move_file(staging, draft_name, folder, name, replaces);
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

void remove_below(const std::string& root, const std::string& path) {
  const File folder = make_folder(root, parent_path(path));
  if (::unlinkat(folder.descriptor(), std::string(file_name(path)).c_str(), 0) != 0 && errno != ENOENT) {
    fail_system("remove " + child_path(root, path));
  }
}

}  // namespace sheaf
