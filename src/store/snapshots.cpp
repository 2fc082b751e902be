#include "store/snapshots.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "store/disk_reserve.h"
#include "store/uploaded_file.h"

namespace sheaf {
namespace {

// A reader may have learnt a snapshot's name and not yet opened it.
constexpr Micros kGracePeriod = 10 * kMinute;

std::set<std::string> needed_files(Home& home, const Datasource& datasource) {
  std::set<std::string> names = version_files(home.catalog(), home.catalog().datasource_by_id(datasource.id));
  names.insert(kStableName);
  const auto replaced = home.catalog().database().run(
      "SELECT replaced_snapshot FROM versions WHERE datasource_id = $1 AND created_at > $2 "
      "AND number = (SELECT version FROM datasources WHERE id = $1)",
      {datasource.id, home.clock().now() - kGracePeriod});
  for (const SqlRow& row : replaced) names.insert(row.text(0));
  return names;
}

}  // namespace

std::string storage_folder(const Datasource& datasource) { return "datasources/" + datasource.id; }

std::set<std::string> version_files(Catalog& catalog, const Datasource& datasource) {
  std::set<std::string> names;
  if (!datasource.manifest.empty()) names.insert(datasource.manifest);
  if (const auto file = uploaded_file(catalog, datasource)) names.insert(file->stored);
  for (const Version& version : History(catalog, datasource).versions()) {
    names.insert({version.snapshot, version.manifest});
  }
  return names;
}

std::string drafts_folder(const Home& home, const Datasource& datasource) {
  return home.storage().drafts(storage_folder(datasource));
}

std::string stored_file(const Home& home, const Datasource& datasource, const std::string& name,
                        const std::stop_token& stop) {
  return home.storage().fetch(storage_folder(datasource), name, stop);
}

std::string stable_path(Home& home, const Datasource& datasource) {
  History history(home.catalog(), datasource);
  return home.storage().update_stable_path(storage_folder(datasource), [&] { return history.version().snapshot; });
}

DatasourceLock::DatasourceLock(Home& home, const Datasource& datasource)
    : lease_(Lease::take(home, storage_folder(datasource))) {
  if (lease_) return;
  fail_later("already_running", fmt::format("a run of {} is already under way.", in_quotes(datasource.name)),
             "Try again when it has ended.");
}

void DatasourceLock::confirm() const {
  if (!lease_->is_mine()) fail_lease_lost();
}

void tidy_folder(Home& home, const Datasource& datasource, const DatasourceLock& held) {
  // Listed before the lease is confirmed, so nothing here is the work of one who takes it over later.
  const std::string folder = storage_folder(datasource);
  const std::vector<std::string> present = home.storage().list(folder);
  std::set<std::string> needed;
  {
    // It waits for the commit of an earlier holder that confirmed its lease just in time.
    const Transaction transaction = home.catalog().begin();
    held.confirm();
    needed = needed_files(home, datasource);
  }
  if (home.catalog().datasource_by_id(datasource.id).version != 0) {
    try {
      stable_path(home, datasource);
    } catch (const Error&) {
      // A lost snapshot must not keep the run that replaces it from starting.
      const Version current = History(home.catalog(), datasource).version();
      if (std::ranges::contains(present, current.snapshot)) throw;
    }
  }
  for (const std::string& name : present) {
    if (!needed.contains(name)) home.storage().remove(folder, name);
  }
}

void mark_dead_runs(Home& home, const Datasource& datasource) {
  History history(home.catalog(), datasource);
  const std::vector<Run> last = history.runs(1);
  if (last.empty() || last.front().status != RunStatus::running) return;
  // Every list asks this of every run under way, and must not queue with the writers to hear that it is alive.
  if (Lease::is_held(home, storage_folder(datasource))) return;
  const ReserveLoan room(home);  // A full disk may be why it could not record its end.
  // A run takes the lock before it is recorded, and cannot be recorded during this transaction.
  Transaction transaction = home.catalog().begin();
  if (!Lease::is_held(home, storage_folder(datasource))) history.fail_unfinished_runs();
  transaction.commit();
}

void remove_datasource(Home& home, const Datasource& datasource, const std::function<void()>& before) {
  const DatasourceLock lock(home, datasource);
  {
    Transaction transaction = home.catalog().begin();
    before();
    home.catalog().database().run("DELETE FROM datasources WHERE id = $1", {datasource.id});
    transaction.commit();
  }
  home.storage().remove_folder(storage_folder(datasource));
}

}  // namespace sheaf
