#pragma once

#include <string>
#include <vector>

#include "app/change.h"
#include "app/context.h"
#include "store/audit_log.h"

namespace sheaf {

// Call it in the transaction of the change. `action` reads "channel.create". `detail` never holds a secret.
void audit(const Context& context, const std::string& action, const std::string& object,
           const std::string& detail = "");
// As "datasource.update", with the names of the settings. Nothing for what is unchanged.
void audit(const Context& context, const Change& change);

// Records "datasource.read" for anything that shows a table's values. A screen asks for many pages as it scrolls, so
// the same user reading the same thing is recorded once in ten minutes, unless `always` is set.
void audit_read(const Context& context, const std::string& datasource, const std::string& detail, bool always = false);

// For administrators. The newest first.
std::vector<AuditEntry> list_audit(const Context& context, const AuditFilter& filter);

void to_json(Json& json, const AuditEntry& entry);

}  // namespace sheaf
