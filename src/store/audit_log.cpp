#include "store/audit_log.h"

#include <limits>

namespace sheaf {

void add_audit_entry(Database& database, const AuditEntry& entry) {
  Transaction transaction(database);
  database.run(
      "INSERT INTO audit_log VALUES ((SELECT COALESCE(MAX(number), 0) + 1 FROM audit_log), $1, $2, $3, $4, $5)",
      {entry.at, entry.actor, entry.action, entry.object, entry.detail});
  transaction.commit();
}

bool has_entry_since(Database& database, const AuditEntry& entry) {
  const auto rows = database.run(
      "SELECT 1 FROM audit_log WHERE made_at >= $1 AND actor = $2 AND action = $3 AND object = $4 AND detail = $5 "
      "LIMIT 1",
      {entry.at, entry.actor, entry.action, entry.object, entry.detail});
  return !rows.empty();
}

std::vector<AuditEntry> audit_entries(Database& database, const AuditFilter& filter) {
  const std::int64_t before = filter.before > 0 ? filter.before : std::numeric_limits<std::int64_t>::max();
  std::vector<AuditEntry> entries;
  for (const SqlRow& row : database.run(
           "SELECT number, made_at, actor, action, object, detail FROM audit_log WHERE number < $1 AND made_at >= $2 "
           "AND ($3 = '' OR LOWER(actor) = LOWER($3)) AND ($4 = '' OR LOWER(object) = LOWER($4)) "
           "AND ($5 = '' OR action = $5 OR SUBSTR(action, 1, LENGTH($5) + 1) = $5 || '.') "
           "ORDER BY number DESC LIMIT $6",
           {before, filter.since, filter.actor, filter.object, filter.action, filter.most})) {
    entries.push_back({row.integer(0), row.integer(1), row.text(2), row.text(3), row.text(4), row.text(5)});
  }
  return entries;
}

}  // namespace sheaf
