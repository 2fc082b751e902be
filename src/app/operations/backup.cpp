#include "app/operations/backup.h"

#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <set>

#include "app/audit.h"
#include "app/operations/backup_index.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "store/catalog_content.h"
#include "store/private_folders.h"
#include "store/snapshots.h"

namespace sheaf {
namespace {

constexpr int kMostBackupPasses = 10;

// The catalog is copied first, and then the files that it names. No run is held up for that, so one may remove a file
// before it is copied. Another pass then takes a newer catalog, and only the files that are new.
class BackupWriter {
 public:
  BackupWriter(Home& home, const BackupRequest& request, std::string folder)
      : home_(home), request_(request), folder_(std::move(folder)) {}

  BackupReport write() {
    std::map<std::string, std::string> missing = copy_once();
    for (int pass = 1; !missing.empty(); ++pass) {
      if (pass == kMostBackupPasses) {
        fail_later("backup_overtaken", "refreshes keep removing versions before they can be copied.",
                   "Back up at a quieter time, or raise keep_versions of the datasources that change most often.");
      }
      // What two catalogs in a row name was not removed by a run: it is lost.
      if (auto again = copy_once(); std::exchange(missing, again) == again) break;
    }
    for (const auto& [path, datasource] : missing) {
      report_.findings.push_back(
          make_error("snapshot_damaged",
                     fmt::format("{} of {} is {}, so the backup lacks it.", path, in_quotes(datasource),
                                 damaged_.contains(path) ? "damaged" : "missing"),
                     "The rest is backed up. Keep your older backups, and run `sheaf doctor`."));
    }
    finish();
    return report_;
  }

 private:
  // Gives the files that were missing or damaged, with their datasources.
  std::map<std::string, std::string> copy_once() {
    const std::map<std::string, std::string> wanted = copy_catalog();
    std::erase_if(index_.files, [&](const auto& file) {
      if (!wanted.contains(file.first)) remove_tree(folder_ + "/" + file.first);
      return !wanted.contains(file.first);
    });
    std::map<std::string, std::string> missing;
    for (const auto& [path, datasource] : wanted) {
      request_.progress(std::ssize(index_.files), std::ssize(wanted));
      if (!index_.files.contains(path) && !copy_stored(path)) missing[path] = datasource;
    }
    return missing;
  }

  // Gives the files that it names, with their datasources.
  std::map<std::string, std::string> copy_catalog() {
    Database database(open_sqlite(folder_ + "/" + kBackupCatalog));
    Catalog copy(database);
    std::optional<CatalogContent> content;
    {
      // So that no rotation comes between the secrets and their key.
      const Transaction transaction = home_.catalog().begin();
      index_.made_at = home_.clock().now();
      content.emplace(home_.catalog().database(), database);
      keys_ = KeyRing::from_file(home_.secrets().key_file());
    }
    content->write(database);
    const std::vector<Datasource> datasources = copy.datasources();
    report_.datasources = std::ssize(datasources);
    std::map<std::string, std::string> wanted;
    for (const Datasource& datasource : datasources) {
      versions_[storage_folder(datasource)] = History(copy, datasource).versions();
      for (const std::string& name : version_files(copy, datasource)) {
        wanted[storage_folder(datasource) + "/" + name] = datasource.name;
      }
    }
    return wanted;
  }

  bool copy_stored(const std::string& path) {
    const std::string folder = path.substr(0, path.rfind('/'));
    const std::string source = home_.storage().fetch(folder, std::string(file_name(path)), request_.stop);
    make_private_folders(folder_, folder);
    try {
      const FileSum sum = sum_file(source, folder_ + "/" + path, request_.stop);
      index_.files[path] = sum;
    } catch (const Error&) {
      if (std::error_code unreadable; std::filesystem::exists(source, unreadable) || unreadable) throw;
      return false;
    }
    if (!is_damaged_copy(folder_ + "/" + path, versions_[folder], request_.stop)) return true;
    damaged_.insert(path);
    index_.files.erase(path);
    remove_tree(folder_ + "/" + path);
    return false;
  }

  void finish() {
    report_.files = std::ssize(index_.files);
    report_.holds_key = request_.with_key && keys_.size() != 0;
    if (keys_.size() != 0 && !report_.holds_key) {
      report_.findings.push_back(make_notice("key_left_out",
                                             fmt::format("the backup does not hold {}, the key to the saved secrets.",
                                                         home_.secrets().key_file()),
                                             "Keep a copy of that file in another safe place. Without it, the secrets "
                                             "must be given again after a restore.")
                                     .with_fix("Put the key in the backup", {{"with_key", true}}, FixScope::request));
    }
    if (report_.holds_key) {
      File::create(folder_ + "/" + kKeyFileName).write(keys_.text());
      index_.files[kKeyFileName] = sum_file(folder_ + "/" + kKeyFileName, "", request_.stop);
    }
    remove_tree(fmt::format("{}/{}-journal", folder_, kBackupCatalog));
    index_.files[kBackupCatalog] = sum_file(folder_ + "/" + kBackupCatalog, "", request_.stop);
    write_backup_index(index_, folder_);
    std::set<std::filesystem::path> folders;
    for (const auto& [path, sum] : index_.files) {
      report_.bytes += sum.bytes;
      sync_path(folder_ + "/" + path);
      folders.insert(std::filesystem::path(folder_ + "/" + path).parent_path());
    }
    for (const std::filesystem::path& folder : folders) sync_path(folder);
  }

  Home& home_;
  const BackupRequest& request_;
  std::string folder_;
  BackupIndex index_;
  std::map<std::string, std::vector<Version>> versions_;  // By the folder of their datasource.
  std::set<std::string> damaged_;
  KeyRing keys_;
  BackupReport report_;
};

}  // namespace

BackupReport back_up(const Context& context, const BackupRequest& request) {
  std::filesystem::path target = std::filesystem::absolute(request.folder).lexically_normal();
  if (!target.has_filename()) target = target.parent_path();
  if (std::error_code missing; std::filesystem::exists(std::filesystem::symlink_status(target, missing))) {
    fail_usage("output_exists", fmt::format("{} exists already.", target.string()),
               "Name a new folder, such as backups/2026-03-31. A backup replaces nothing.");
  }
  std::error_code ignored;  // The next step fails for it, and names the path.
  std::filesystem::create_directories(target.parent_path(), ignored);
  const std::string draft =
      make_private_folders(target.parent_path(), fmt::format("{}.{}.tmp", target.filename().string(), random_hex(6)));
  try {
    BackupReport report = BackupWriter(context.home(), request, draft).write();
    audit(context, "installation.backup", "", target.string());
    if (std::rename(draft.c_str(), target.c_str()) != 0) fail_system("write " + target.string());
    sync_path(target.parent_path());
    return report;
  } catch (...) {
    std::filesystem::remove_all(draft, ignored);
    throw;
  }
}

}  // namespace sheaf
