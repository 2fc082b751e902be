#pragma once

#include <string>
#include <vector>

#include "app/change.h"
#include "app/context.h"
#include "store/accounts/audit_log.h"
#include "writers/output_format.h"

namespace sheaf {

// Call it in the transaction of the change. `action` reads "channel.create". `detail` never holds a secret.
// `object` names a thing of the action's kind, whose ID is recorded too.
void audit(const Context& context, const std::string& action, const std::string& object,
           const std::string& detail = "");
// For several things, for those of another kind, or for one that has just been deleted.
void audit_objects(const Context& context, const std::string& action, std::vector<AuditObject> objects,
                   const std::string& detail = "");
// As "datasource.update", with the names of the settings. Nothing for what is unchanged.
void audit(const Context& context, const Change& change);

// Records "datasource.read" for anything that shows a table's values. A screen asks for many pages as it scrolls, so
// the same user reading the same thing is recorded once in ten minutes, unless `always` is set.
void audit_read(const Context& context, const std::string& datasource, const std::string& detail, bool always = false);

// For administrators. The newest first, and their `objects` have the names that they have now.
std::vector<AuditEntry> list_audit(const Context& context, AuditFilter filter);
// All the entries that pass the filter, whatever its `most`, as a table. That is itself recorded as an export.
void export_audit(const Context& context, AuditFilter filter, const OutputOptions& options, const ByteSink& sink,
                  const Effort& effort);

void to_json(Json& json, const AuditEntry& entry);

}  // namespace sheaf
