// The files of a datasource's versions.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <stop_token>
#include <string>

#include "store/history.h"
#include "store/home.h"
#include "store/lease.h"
#include "table/table_file.h"

namespace sheaf {

// The folder of the Storage that holds them, and nothing else.
std::string storage_folder(const Datasource& datasource);

// The names of the snapshots and manifests that the catalog keeps, and of an upload's file.
std::set<std::string> version_files(Catalog& catalog, const Datasource& datasource);

// Where on this machine the holder of its lock writes. What is left there goes with the next tidy_folder().
std::string drafts_folder(const Home& home, const Datasource& datasource);

// A path on this machine with the content of a version's snapshot or manifest, given by its name. It may have to be
// fetched, so this is not for use within a transaction.
std::string stored_file(const Home& home, const Datasource& datasource, const std::string& name,
                        const std::stop_token& stop = {});

// The path that always holds the current snapshot. It is repaired here if a killed run left it behind. Before the
// first version this is an Error.
std::string stable_path(Home& home, const Datasource& datasource);

// The right to run, and to write in the datasource's folder. It is a Lease.
class DatasourceLock {
 public:
  // A try_later Error if another has it.
  DatasourceLock(Home& home, const Datasource& datasource);

  // A try_later Error if it has lapsed. Within a transaction, whoever takes it over waits for that transaction.
  void confirm() const;

 private:
  std::unique_ptr<Lease> lease_;
};

// Repairs the stable path, then removes the files that the catalog does not name: those of versions that are no longer
// kept, and what dead runs left.
void tidy_folder(Home& home, const Datasource& datasource, const DatasourceLock& held);

// Marks as failed the runs whose process has died. Call it before showing runs.
void mark_dead_runs(Home& home, const Datasource& datasource);

// With its versions, runs and files. While it is being refreshed, this is a try_later Error. Not for use within a
// transaction. `before` runs in the transaction that removes it, and may throw to refuse.
void remove_datasource(Home& home, const Datasource& datasource, const std::function<void()>& before);

}  // namespace sheaf
