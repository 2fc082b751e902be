#include <fmt/format.h>

#include "app/accounts/sessions.h"
#include "app/audit.h"
#include "cli/commands.h"
#include "cli/listing.h"
#include "cli/open_context.h"
#include "cli/table_output.h"
#include "cli/wording.h"

namespace sheaf::cli {
namespace {

void run_audit(Invocation& call) {
  const Context context = open_context(call);
  AuditFilter filter{call.text("actor").value_or(""), call.text("action").value_or(""),
                     call.text("object").value_or("")};
  if (const auto since = call.text("since")) filter.since = parse_since(*since, context.home().clock().now());
  filter.before = call.integer("before", 1).value_or(0);
  filter.most = call.integer("limit", 1).value_or(filter.most);
  if (call.text("output") || call.text("to")) {
    const TableOutput output(call);
    output.write([&](const ByteSink& sink) { export_audit(context, filter, output.options(), sink, call.effort()); });
    return;
  }
  const auto row = [](const AuditEntry& entry) {
    return std::vector{
        std::to_string(entry.number), to_the_second(entry.at), entry.actor, entry.action, entry.object, entry.detail};
  };
  print_listing(call, list_audit(context, filter), {"number", "at", "actor", "action", "object", "detail"}, row,
                "The audit log has no such entries.");
}

}  // namespace

Command audit_command() {
  return {.name = "audit",
          .summary = "Show who changed, ran or exported what, the newest first.",
          .flags = {{"actor", "NAME", "Only what this user did."},
                    {"action", "ACTION",
                     "Only this action, such as datasource.export, or half of one, such as grant or export."},
                    {"object", "NAME",
                     "Only what was done to the thing with this whole name or ID, also under its earlier names."},
                    {"since", "WHEN", "Only the last 7d or 12h, or from a date on."},
                    {"before", "NUMBER", "Only entries with a lower number: the next page."},
                    {"limit", "N", fmt::format("How many to show ({}).", AuditFilter().most)},
                    {"output", "FILE", "Save all the entries that match, as .csv, .xlsx, .parquet or .jsonl.", 'o'},
                    {"to", "FORMAT", "The format, where the file's name does not tell it."}},
          .example = "sheaf audit --object Sales/orders --action export --since 7d\nsheaf audit -o audit.csv",
          .run = run_audit};
}

}  // namespace sheaf::cli
