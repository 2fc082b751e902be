#include <fmt/format.h>

#include "app/accounts/sessions.h"
#include "app/audit.h"
#include "cli/commands.h"
#include "cli/listing.h"
#include "cli/open_context.h"
#include "cli/wording.h"

namespace sheaf::cli {
namespace {

int run_audit(Invocation& call) {
  const Context context = open_context(call);
  AuditFilter filter{call.text("actor").value_or(""), call.text("action").value_or(""),
                     call.text("object").value_or("")};
  if (const auto since = call.text("since")) filter.since = parse_since(*since, context.home().clock().now());
  filter.before = call.integer("before", 1).value_or(0);
  filter.most = call.integer("limit", 1).value_or(filter.most);
  const auto row = [](const AuditEntry& entry) {
    return std::vector{
        std::to_string(entry.number), to_the_second(entry.at), entry.actor, entry.action, entry.object, entry.detail};
  };
  print_listing(call, list_audit(context, filter), {"number", "at", "actor", "action", "object", "detail"}, row,
                "The audit log has no such entries.");
  return 0;
}

}  // namespace

Command audit_command() {
  return {.name = "audit",
          .summary = "Show who changed, ran or exported what, the newest first.",
          .flags = {{"actor", "NAME", "Only what this user did."},
                    {"action", "ACTION", "Only this action, such as datasource.export, or this kind, such as grant."},
                    {"object", "NAME", "Only what was done to the thing that had this whole name."},
                    {"since", "WHEN", "Only the last 7d or 12h, or from a date on."},
                    {"before", "NUMBER", "Only entries with a lower number: the next page."},
                    {"limit", "N", fmt::format("How many to show ({}).", AuditFilter().most)}},
          .example = "sheaf audit --action datasource.export --since 7d",
          .run = run_audit};
}

}  // namespace sheaf::cli
