#include "history/prune.h"

#include "base/error.h"
#include "store/snapshots.h"

namespace sheaf {

void prune_versions(Home& home, const std::string& name) {
  const std::optional<Datasource> datasource = home.catalog().find_datasource(name);
  if (!datasource || datasource->version == 0) return;
  const std::int64_t kept = datasource->definition.keep_versions;
  History history(home.catalog(), *datasource);
  if (std::ssize(history.versions()) <= kept) return;
  try {
    const DatasourceLock lock(home, *datasource);
    {
      Transaction transaction = home.catalog().begin();
      history.trim(kept);
      history.forget_replaced_snapshots();
      transaction.commit();
    }
    tidy_folder(home, *datasource, lock);
  } catch (const Error& error) {
    if (error.failure() != Failure::try_later) throw;  // Otherwise a run does it.
  }
}

}  // namespace sheaf
