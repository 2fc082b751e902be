#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "store/database/database.h"
#include "store/private_folders.h"
#include "store/storage.h"

namespace sheaf {
namespace {

// Files are drafted where they stay, and the stable path is a link.
class LocalStorage final : public Storage {
 public:
  LocalStorage(std::string home, Database& catalog) : home_(std::move(home)), catalog_(catalog) {}

  const std::string& location() const override { return home_; }
  std::string drafts(const std::string& folder) override { return make_private_folders(home_, folder); }

  void keep(const std::string& folder, const std::vector<std::string>& names,
            const std::stop_token& /*stop*/) override {
    for (const std::string& name : names) sync_path(path_of(folder, name));
    sync_path(path_of(folder));
  }

  std::string fetch(const std::string& folder, const std::string& name, const std::stop_token& /*stop*/) override {
    return path_of(folder, name);
  }

  std::vector<std::string> list(const std::string& folder) override { return names_in_folder(path_of(folder)); }

  // What cannot be removed now is found again by the next run.
  void remove(const std::string& folder, const std::string& name) override { ::unlink(path_of(folder, name).c_str()); }
  void remove_folder(const std::string& folder) override { remove_tree(path_of(folder)); }

  std::string update_stable_path(const std::string& folder, const std::function<std::string()>& current) override {
    std::string path = path_of(folder, kStableName);
    std::error_code unreadable;
    if (std::filesystem::read_symlink(path, unreadable) == current()) return path;
    // No version can be published during a transaction.
    const Transaction transaction(catalog_);
    const std::string draft = path + ".new";
    ::unlink(draft.c_str());
    if (::symlink(current().c_str(), draft.c_str()) != 0 || std::rename(draft.c_str(), path.c_str()) != 0) {
      fail_system("write " + path);
    }
    sync_path(path_of(folder));
    return path;
  }

 private:
  std::string path_of(const std::string& folder) const { return home_ + "/" + folder; }
  std::string path_of(const std::string& folder, const std::string& name) const { return path_of(folder) + "/" + name; }

  std::string home_;
  Database& catalog_;
};

}  // namespace

std::unique_ptr<Storage> open_local_storage(std::string home, Database& catalog) {
  return std::make_unique<LocalStorage>(std::move(home), catalog);
}

}  // namespace sheaf
