#include "store/restore_state.h"

namespace sheaf {

std::optional<Finding> waiting_after_restore(Catalog& catalog) {
  if (!catalog.database().gives_row("SELECT 1 FROM last_restore WHERE resumed = 0")) return std::nullopt;
  return make_warning("restore_not_resumed",
                      "this installation was restored from a backup, so its schedules and deliveries wait.",
                      "Once the original installation has stopped for good, an administrator can resume them.")
      .with_fix(action_fix("Resume", "resume"));
}

std::optional<Micros> restored_at(Catalog& catalog) {
  const std::vector<SqlRow> rows = catalog.database().run("SELECT restored_at FROM last_restore");
  if (rows.empty()) return std::nullopt;
  return rows.front().integer(0);
}

void record_restore(Catalog& catalog, Micros now) {
  catalog.database().run("UPDATE delivery_marks SET from_backup = 1");
  catalog.database().run("DELETE FROM last_restore");
  catalog.database().run("INSERT INTO last_restore VALUES ($1, 0)", {now});
}

bool record_resumption(Catalog& catalog) {
  return catalog.database().gives_row("UPDATE last_restore SET resumed = 1 WHERE resumed = 0 RETURNING resumed");
}

}  // namespace sheaf
