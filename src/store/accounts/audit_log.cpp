#include "store/accounts/audit_log.h"

#include <fmt/format.h>

#include <limits>
#include <set>

#include "store/catalog.h"

namespace sheaf {

void add_audit_entry(Database& database, const AuditEntry& entry) {
  Transaction transaction(database);
  const std::int64_t number = database.run("SELECT COALESCE(MAX(number), 0) + 1 FROM audit_log").front().integer(0);
  database.run("INSERT INTO audit_log VALUES ($1, $2, $3, $4, $5, $6)",
               {number, entry.at, entry.actor, entry.action, entry.object, entry.detail});
  std::set<std::string> ids;
  for (const AuditObject& object : entry.objects) {
    if (!ids.insert(object.id).second) continue;
    database.run("INSERT INTO audit_objects VALUES ($1, $2, $3)", {number, object.id, object.name});
  }
  transaction.commit();
}

bool has_entry_since(Database& database, const AuditEntry& entry) {
  // Only the newest entries are searched. At worst, a busy server records a reading twice.
  return database.gives_row(
      "SELECT 1 FROM audit_log WHERE number > (SELECT MAX(number) - 2000 FROM audit_log) "
      "AND made_at >= $1 AND actor = $2 AND action = $3 AND object = $4 AND detail = $5 LIMIT 1",
      {entry.at, entry.actor, entry.action, entry.object, entry.detail});
}

std::vector<AuditEntry> audit_entries(Database& database, const AuditFilter& filter) {
  const std::int64_t before = filter.before > 0 ? filter.before : std::numeric_limits<std::int64_t>::max();
  const std::string followed = filter.holders.empty()
                                   ? "SELECT object_id FROM audit_objects WHERE LOWER(name) = LOWER($4)"
                                   : sql_id_list(filter.holders);
  const std::string page = fmt::format(
      "SELECT * FROM audit_log WHERE number < $1 AND made_at >= $2 AND ($3 = '' OR LOWER(actor) = LOWER($3)) "
      "AND ($4 = '' OR LOWER(object) = LOWER($4) OR number IN (SELECT number FROM audit_objects "
      "WHERE LOWER(name) = LOWER($4) OR object_id = $4 OR object_id IN ({}))) "
      "AND ($5 = '' OR REPLACE('.' || action || '.', '.' || $5 || '.', '') <> '.' || action || '.') "
      "ORDER BY number DESC LIMIT $6",
      followed);
  std::vector<AuditEntry> entries;
  for (const SqlRow& row : database.run(
           fmt::format("SELECT number, made_at, actor, action, object, detail, object_id, name FROM ({}) AS page "
                       "LEFT JOIN audit_objects USING (number) ORDER BY number DESC, name",
                       page),
           {before, filter.since, filter.actor, filter.object, filter.action, filter.most})) {
    if (entries.empty() || entries.back().number != row.integer(0)) {
      entries.push_back({row.integer(0), row.integer(1), row.text(2), row.text(3), row.text(4), row.text(5)});
    }
    if (!row.text(6).empty()) entries.back().objects.push_back({row.text(6), row.text(7)});
  }
  return entries;
}

}  // namespace sheaf
