#include "app/datasources.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "app/audit.h"
#include "app/authors.h"
#include "app/flows.h"
#include "app/permissions.h"
#include "app/saving_rights.h"
#include "app/schedules.h"
#include "base/error.h"
#include "base/text.h"
#include "outputs/notify/changes.h"
#include "refresh/declaration.h"
#include "store/snapshots.h"

namespace sheaf {
namespace {

void require_free_name(const Context& context, const std::string& name) {
  require_place(context, Capability::edit, name);
  if (const auto taken = context.catalog().find_datasource(checked_name(name))) {
    fail("name_taken", fmt::format("there is already a datasource {}.", in_quotes(taken->name)),
         "Choose another name, or change that one with `sheaf datasource edit`.");
  }
}

void audit_export(const Context& context, const Datasource& datasource, const Version& version) {
  try {
    audit(context, "datasource.export", datasource.name, fmt::format("version {}", version.number));
  } catch (const Error& error) {
    // A full disk must not keep the home folder's owner from their tables, which they could as well copy.
    if (!context.is_command_line() || error.findings().front().code != "disk_full") throw;
  }
}

void save_as_author(const Context& context, Datasource& datasource, Change& change) {
  datasource.author_id = context.user().id;
  context.catalog().save_datasource(datasource);
  notify::start_watching(context.home(), datasource);
  append(change.findings, start_schedule(context.home(), datasource));
  if (!datasource.settings.contains("schedule") || Abilities(context).can_refresh(datasource)) return;
  change.findings.push_back(make_warning(
      "schedule_lacks_rights",
      fmt::format("the schedule of {} now acts with your rights, which do not let it refresh, so it will switch off.",
                  in_quotes(datasource.name)),
      "Have it saved again by someone with CONNECT on the folders of its connections."));
}

}  // namespace

Change save_datasource(const Context& context, const std::string& name, const Json& given,
                       const std::optional<Datasource>& existing, bool repoint) {
  Declaration declared = permitted_declaration(context, name, given, existing, repoint);
  Change change{"datasource", declared.datasource.name, Change::Action::created, {}, std::move(declared.findings)};
  if (existing) {
    change.action = declared.changed ? Change::Action::updated : Change::Action::unchanged;
    change.settings = differing_keys(datasource_declaration(context, *existing),
                                     datasource_declaration(context, declared.datasource));
  }
  if (declared.changed) save_as_author(context, declared.datasource, change);
  audit(context, change);
  return change;
}

Change add_datasource(const Context& context, const std::string& name, const Json& given) {
  auto transaction = context.catalog().begin();
  require_free_name(context, name);
  Change change = save_datasource(context, name, given, std::nullopt, false);
  transaction.commit();
  return change;
}

Preview preview_new_datasource(const Context& context, const std::string& name, const Json& given,
                               const Effort& effort) {
  require_free_name(context, name);
  Declaration declared = permitted_declaration(context, name, given, std::nullopt, false);
  declared.datasource.author_id = context.user().id;
  Preview result =
      preview(context.home(), declared.datasource, author_rights(context.home(), declared.datasource), effort);
  append(result.findings, std::move(declared.findings));
  return result;
}

Change edit_datasource(const Context& context, const std::string& name, const Json& edit, bool repoint) {
  auto transaction = context.catalog().begin();
  Datasource existing = permitted_datasource(context, name, Capability::run);
  const Json given = edited_settings(declared_settings(context.home(), existing), edit);
  Change change = save_datasource(context, existing.name, given, existing, repoint);
  // Saving it as it is takes over from an author who has lost their rights.
  const std::optional<ScheduleState> schedule = schedule_state(context.home(), existing, 0);
  const bool is_off = schedule && schedule->switched_off;
  if (change.action == Change::Action::unchanged && (is_off || existing.author_id != context.user().id) &&
      Abilities(context).can_refresh(existing)) {
    save_as_author(context, existing, change);
    audit(context, "datasource.adopt", existing.name);
  }
  transaction.commit();
  return change;
}

Change move_datasource(const Context& context, const std::string& name, const std::string& new_name) {
  auto transaction = context.catalog().begin();
  Datasource datasource = permitted_datasource(context, name, Capability::edit);
  const std::string old_name = std::exchange(datasource.name, moved_name(datasource.name, new_name));
  require_place(context, Capability::edit, datasource.name);
  Change change{"datasource", "", Change::Action::moved};
  save_as_author(context, datasource, change);
  change.name = datasource.name;
  audit(context, "datasource.move", datasource.name, "from " + old_name);
  transaction.commit();
  return change;
}

Change delete_datasource(const Context& context, const std::string& name) {
  const Datasource datasource = permitted_datasource(context, name, Capability::edit);
  refuse_if_read_by_flows(context, datasource);
  remove_datasource(context.home(), datasource);
  audit(context, "datasource.delete", datasource.name);
  return {"datasource", datasource.name, Change::Action::removed};
}

Json datasource_declaration(const Context& context, const Datasource& datasource) {
  Json declaration = {{"name", datasource.name}};
  declaration.update(declared_settings(context.home(), datasource));
  return declaration;
}

std::unique_ptr<TableFile> open_current_table(const Context& context, const DatasourceState& state) {
  return state.version ? open_snapshot(context.home(), state.datasource, *state.version) : nullptr;
}

// `export --version 1 -o $(sheaf path NAME)` looks like a way to roll back, and would damage a version.
void refuse_output_among_snapshots(const Context& context, const std::string& output) {
  std::error_code missing;
  const auto target = std::filesystem::weakly_canonical(output, missing);
  const std::filesystem::path any_folder = context.home().path() + "/" + storage_folder({.id = "any"});
  if (output.empty() ||
      !std::filesystem::equivalent(target.parent_path().parent_path(), any_folder.parent_path(), missing))
    return;
  fail_usage("output_is_input", "this is among the snapshots in Sheaf's home folder.",
             "Write to another folder. To publish an old version again, use `sheaf rollback`.", {.file = output});
}

Exported export_datasource(const Context& context, const ExportRequest& request, const ByteSink& sink,
                           const Effort& effort) {
  const Datasource datasource = permitted_datasource(context, request.datasource, Capability::view);
  const Version version = History(context.catalog(), datasource).version(request.version);
  refuse_output_among_snapshots(context, request.output);
  const std::string snapshot = stored_file(context.home(), datasource, version.snapshot, effort.stop);
  audit_export(context, datasource, version);
  return {datasource.name, version, write_table(snapshot, request.options, sink, effort)};
}

std::string current_snapshot_path(const Context& context, const std::string& name) {
  return stable_path(context.home(), permitted_datasource(context, name, Capability::view));
}

}  // namespace sheaf
