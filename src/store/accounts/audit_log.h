// Who did what. Entries are added, and never removed or reworded.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/calendar.h"
#include "store/database/database.h"

namespace sheaf {

struct AuditObject {
  std::string id;
  std::string name;
};

struct AuditEntry {
  std::int64_t number = 0;  // Later entries have higher ones.
  Micros at = 0;
  std::string actor;
  std::string action;  // "datasource.create"
  std::string object;  // Its name at the time.
  std::string detail;
  std::vector<AuditObject> objects;  // With their names at the time.
};

// Empty parts keep every entry.
struct AuditFilter {
  std::string actor;
  std::string action;  // An action, or the part before or after its dot.
  std::string object;  // A name, which finds what was done to the things that had it then, or an ID.
  // The things that have that name now, to find what was done to them under other names too. Without any, those that
  // once had it stand in.
  std::vector<std::string> holders;
  Micros since = 0;
  std::int64_t before = 0;  // Entries with a lower number: the next page.
  std::int64_t most = 100;
};

void add_audit_entry(Database& database, const AuditEntry& entry);

// Whether there is one like `entry`, from its time or later.
bool has_entry_since(Database& database, const AuditEntry& entry);
// The newest first.
std::vector<AuditEntry> audit_entries(Database& database, const AuditFilter& filter);

}  // namespace sheaf
