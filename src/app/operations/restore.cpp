// The files go first, and the catalog last in one transaction: until then the installation holds nothing.
#include <fmt/format.h>

#include <filesystem>

#include "app/audit.h"
#include "app/operations/backup.h"
#include "app/operations/backup_index.h"
#include "app/operations/keys.h"
#include "app/permissions.h"
#include "base/error.h"
#include "base/file.h"
#include "base/scratch_folder.h"
#include "base/text.h"
#include "store/catalog_content.h"
#include "store/catalog_upkeep.h"
#include "store/lease.h"
#include "store/private_folders.h"
#include "store/restore_state.h"
#include "store/snapshots.h"

namespace sheaf {
namespace {

void require_empty_catalog(Database& catalog) {
  if (is_catalog_in_use(catalog)) {
    fail("not_empty", fmt::format("the catalog {} is in use, and a restore replaces nothing.", catalog.name()),
         catalog.is_postgres() ? "Set CATALOG__URL to an empty database, and STORAGE__URL to an empty prefix."
                               : "Give a new folder with --home.");
  }
}

// Two catalogs over the same files would remove each other's.
void require_empty_storage(Storage& storage) {
  if (storage.list("datasources").empty()) return;
  fail("not_empty", fmt::format("{}/datasources holds files, which may be another installation's.", storage.location()),
       "Restore to another place. If they are left from a restore that was killed, delete them.");
}

class Restorer {
 public:
  Restorer(const Context& context, const BackupRequest& request)
      : context_(context), home_(context.home()), request_(request), index_(read_backup_index(request.folder)) {}

  BackupReport restore(Lease& lease) {
    // A copy, since it may have to be migrated, and its secrets change their key.
    const ScratchFolder scratch;
    copy_checked(kBackupCatalog, scratch.path() + "/" + kBackupCatalog);
    Database database(open_sqlite(scratch.path() + "/" + kBackupCatalog));
    Catalog catalog(database);
    take_secrets(database, scratch.path());
    const std::vector<Datasource> datasources = catalog.datasources();
    report_.datasources = std::ssize(datasources);
    try {
      for (const Datasource& datasource : datasources) restore_files(catalog, datasource);
      const CatalogContent content(database, database);
      Transaction transaction = home_.catalog().begin();
      if (!lease.is_mine()) fail_lease_lost();
      require_empty_catalog(home_.catalog().database());
      content.write(home_.catalog().database());
      record_restore(home_.catalog(), home_.clock().now());
      report_.findings.push_back(waiting_after_restore(home_.catalog()).value());
      audit(context_, "installation.restore", "", "a backup of " + format_utc_timestamp(index_.made_at));
      transaction.commit();
    } catch (const Error&) {
      undo(datasources, lease);
      throw;
    }
    return report_;
  }

 private:
  void copy_checked(const std::string& path, const std::string& copy) {
    const std::string source = request_.folder + "/" + path;
    const auto listed = index_.files.find(path);
    if (std::error_code error; listed == index_.files.end() || (!std::filesystem::exists(source, error) && !error)) {
      fail_damaged_backup(request_.folder, path + " is missing");
    }
    if (sum_file(source, copy, request_.stop) != listed->second) {
      fail_damaged_backup(request_.folder, path + " has changed");
    }
    report_.bytes += listed->second.bytes;
  }

  void take_secrets(Database& database, const std::string& scratch) {
    const std::string key_file = scratch + "/" + kKeyFileName;
    report_.holds_key = index_.files.contains(kKeyFileName);
    if (report_.holds_key) copy_checked(kKeyFileName, key_file);
    KeyRing keys = KeyRing::from_file(key_file).followed_by(home_.secrets().keys());
    if (const std::string& given = request_.key_file; !given.empty())
      keys = keys.followed_by({read_small_file(given), given});
    const SecretsSurvey survey = survey_secrets(database, keys, &home_.secrets());
    if (!survey.unreadable.empty()) report_.findings.push_back(unreadable_secrets(survey, Severity::warning));
  }

  void restore_files(Catalog& catalog, const Datasource& datasource) {
    Storage& storage = home_.storage();
    const std::string folder = storage_folder(datasource);
    const std::vector<Version> versions = History(catalog, datasource).versions();
    std::vector<std::string> names;
    for (const std::string& name : version_files(catalog, datasource)) {
      const std::string path = fmt::format("{}/{}", folder, name);
      if (!index_.files.contains(path)) {
        report_.findings.push_back(make_warning(
            "snapshot_damaged",
            fmt::format("{} of {} was missing or damaged when the backup was made.", name, in_quotes(datasource.name)),
            "`sheaf doctor` says whether its current version is whole."));
        continue;
      }
      request_.progress(report_.files++, std::ssize(index_.files));
      const std::string copy = fmt::format("{}/{}", storage.drafts(folder), name);
      copy_checked(path, copy);
      // Sheaf 0.1.0 backed files up without looking at them.
      if (is_damaged_copy(copy, versions, request_.stop)) {
        report_.findings.push_back(
            make_error("snapshot_damaged",
                       fmt::format("{} of {} was damaged before the backup was made, and is left out.", name,
                                   in_quotes(datasource.name)),
                       "The rest is restored. Refresh that datasource, roll it back, or restore an older backup."));
        remove_tree(copy);
        continue;
      }
      names.push_back(name);
    }
    if (names.empty()) return;
    storage.keep(folder, names, request_.stop);
    if (datasource.version == 0) return;
    std::string current = History(catalog, datasource).version().snapshot;
    if (std::ranges::contains(names, current)) storage.update_stable_path(folder, [&] { return current; });
  }

  // A commit can take effect and still fail, so the catalog is asked whether the files are needed.
  void undo(const std::vector<Datasource>& datasources, Lease& lease) const {
    try {
      for (const Datasource& datasource : datasources) {
        const auto kept = home_.catalog().datasources_by_id({datasource.id});
        const auto first = index_.files.lower_bound(storage_folder(datasource) + "/");
        const bool has_files =
            first != index_.files.end() && first->first.starts_with(storage_folder(datasource) + "/");
        if (has_files && kept.empty() && lease.is_mine()) home_.storage().remove_folder(storage_folder(datasource));
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the first failure is the one to tell.
    }
  }

  const Context& context_;
  Home& home_;
  const BackupRequest& request_;
  BackupIndex index_;
  BackupReport report_;
};

}  // namespace

BackupReport restore(const Context& context, const BackupRequest& request) {
  Restorer restorer(context, request);
  const std::unique_ptr<Lease> lease = Lease::take(context.home(), "restore");
  if (!lease) fail_later("already_running", "a restore is already under way here.", "Wait for it to end.");
  require_empty_catalog(context.catalog().database());
  require_empty_storage(context.home().storage());
  return restorer.restore(*lease);
}

bool resume(const Context& context) {
  require_administrator_change(context);
  Transaction transaction = context.catalog().begin();
  if (!record_resumption(context.catalog())) return false;
  audit(context, "installation.resume", "");
  transaction.commit();
  return true;
}

}  // namespace sheaf
