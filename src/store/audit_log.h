// Who did what. Entries are added, and never removed or reworded.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/calendar.h"
#include "store/database.h"

namespace sheaf {

struct AuditEntry {
  std::int64_t number = 0;  // Later entries have higher ones.
  Micros at = 0;
  std::string actor;
  std::string action;  // "datasource.create"
  std::string object;  // Its name at the time.
  std::string detail;
};

// Empty parts keep every entry.
struct AuditFilter {
  std::string actor;
  std::string action;  // An action, or the part before its dot.
  std::string object;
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
