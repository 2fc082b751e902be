#include "app/audit.h"

#include <array>

#include "app/permissions.h"
#include "base/json.h"
#include "base/text.h"

namespace sheaf {

void audit(const Context& context, const std::string& action, const std::string& object, const std::string& detail) {
  AuditEntry entry{.at = context.home().clock().now(),
                   .actor = context.actor(),
                   .action = action,
                   .object = object,
                   .detail = detail};
  if (context.user().unattended) entry.detail += detail.empty() ? "unattended" : ", unattended";
  add_audit_entry(context.catalog().database(), entry);
}

void audit(const Context& context, const Change& change) {
  constexpr std::array kVerbs = {".create", ".update", "", ".move", ".delete"};
  if (change.action == Change::Action::unchanged) return;
  audit(context, change.kind + kVerbs.at(static_cast<std::size_t>(change.action)), change.name,
        join(change.settings, ", "));
}

void audit_read(const Context& context, const std::string& datasource, const std::string& detail, bool always) {
  if (context.is_command_line()) return;  // Whoever can open the home folder can read its files unseen anyway.
  const AuditEntry lately{
      0, context.home().clock().now() - 10 * kMinute, context.actor(), "datasource.read", datasource, detail};
  if (always || !has_entry_since(context.catalog().database(), lately))
    audit(context, lately.action, datasource, detail);
}

std::vector<AuditEntry> list_audit(const Context& context, const AuditFilter& filter) {
  require_administrator(context);
  return audit_entries(context.catalog().database(), filter);
}

void to_json(Json& json, const AuditEntry& entry) {
  json = {{"number", entry.number}, {"at", format_utc_timestamp(entry.at)},
          {"actor", entry.actor},   {"action", entry.action},
          {"object", entry.object}, {"detail", entry.detail}};
}

}  // namespace sheaf
