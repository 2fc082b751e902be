#include "app/datasources/datasources.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "app/audit.h"
#include "app/datasources/authors.h"
#include "app/datasources/health_messages.h"
#include "app/datasources/hidden_inputs.h"
#include "app/datasources/saving_rights.h"
#include "app/datasources/schedules.h"
#include "app/permissions.h"
#include "app/turns.h"
#include "base/error.h"
#include "base/text.h"
#include "definition/declaration.h"
#include "history/prune.h"
#include "store/disk_reserve.h"
#include "store/snapshot.h"
#include "store/snapshots.h"

namespace sheaf {
namespace {

void audit_export(const Context& context, const Datasource& datasource, const Version& version) {
  try {
    audit(context, "datasource.export", datasource.name, fmt::format("version {}", version.number));
  } catch (const Error& error) {
    // A full disk must not keep the home folder's owner from their tables, which they could as well copy.
    if (!context.is_command_line() || error.findings().front().code != "disk_full") throw;
  }
}

// Also says if its author lacks the rights for what was saved.
void store_datasource(const Context& context, Datasource& datasource, Change& change) {
  context.catalog().save_datasource(datasource);
  notify::start_watching(context.home(), datasource);
  append(change.findings, start_schedule(context.home(), datasource));
  for (auto& [id, problem] : author_problems(context.home(), {&datasource, 1})) {
    problem.severity = Severity::warning;
    change.findings.push_back(std::move(problem));
  }
}

// Nothing if someone else has saved `existing` since it was read. `edit` is null for a whole declaration.
std::optional<Change> try_to_save(const Context& context, const std::string& name, const Json& given,
                                  const std::optional<Datasource>& existing, bool repoint, const DatasourceEdit* edit) {
  const Json bound = bound_settings(context, name, given, existing);
  auto transaction = context.catalog().begin();
  if (existing) {
    const Datasource now = context.catalog().datasource_by_id(existing->id);
    if (now.revision != existing->revision || now.name != existing->name || now.author_id != existing->author_id) {
      return std::nullopt;
    }
  }
  Declaration declared = permitted_declaration(context, name, bound, existing, repoint);
  Datasource& datasource = declared.datasource;
  Change change{"datasource", datasource.name, Change::Action::created};
  if (existing) {
    change.action = declared.changed ? Change::Action::updated : Change::Action::unchanged;
    change.settings =
        differing_keys(datasource_declaration(context, *existing), datasource_declaration(context, datasource));
    settle_author(context, *existing, datasource, edit != nullptr && edit->take_over);
  }
  // Even an edit that changes nothing switches a schedule back on, once its author has the rights again.
  if (declared.changed || edit != nullptr) store_datasource(context, datasource, change);
  audit(context, change);
  if (existing && existing->author_id != datasource.author_id) {
    audit(context, "datasource.adopt", datasource.name);
    if (edit != nullptr && edit->take_over) {
      change.action = Change::Action::updated;
      change.settings.emplace_back("author");
    } else if (has_unattended_work(*existing)) {
      change.findings.push_back(
          make_notice("author_changed",
                      fmt::format("you changed what {} reads or where it goes, so it now runs with your rights.",
                                  in_quotes(datasource.name)),
                      "If it should act with another user's, have them take it over."));
    }
  }
  transaction.commit();
  return change;
}

}  // namespace

void require_free_name(const Context& context, const std::string& name) {
  require_place(context, Capability::edit, name);
  if (const auto taken = context.catalog().find_datasource(checked_name(name))) {
    fail("name_taken", fmt::format("there is already a datasource {}.", in_quotes(taken->name)),
         "Choose another name, or edit that one.");
  }
}

Change save_datasource(const Context& context, const std::string& name, const Json& given,
                       const std::optional<Datasource>& existing, bool repoint) {
  if (auto change = try_to_save(context, name, given, existing, repoint, nullptr)) return std::move(*change);
  fail_stale_write(in_quotes(name));
}

Change add_datasource(const Context& context, const std::string& name, const Json& given) {
  require_free_name(context, name);
  return save_datasource(context, name, given, std::nullopt, false);
}

Change edit_datasource(const Context& context, const std::string& name, const DatasourceEdit& edit) {
  // Lowering keep_versions is how to free a full disk. Only a user's own edit names it, so no transaction is open.
  const bool may_prune = edit.settings.contains("keep_versions");
  const auto room = may_prune ? std::make_unique<ReserveLoan>(context.home()) : nullptr;
  // If another save comes between, the edit is made again on top of that one.
  while (true) {
    const Datasource existing = permitted_datasource(context, name, Capability::run);
    const Json shown = shown_settings(context, existing);
    require_expected(in_quotes(existing.name), shown, edit.expected);
    const Json given = edited_settings(shown, edit.settings);
    std::optional<Change> change = try_to_save(context, existing.name, given, existing, edit.repoint, &edit);
    if (!change) continue;
    if (may_prune) prune_versions(context.home(), change->name);
    return std::move(*change);
  }
}

Change move_datasource(const Context& context, const std::string& name, const std::string& new_name) {
  auto transaction = context.catalog().begin();
  Datasource datasource = permitted_datasource(context, name, Capability::edit);
  const std::string old_name = std::exchange(datasource.name, moved_name(datasource.name, new_name));
  require_place(context, Capability::edit, datasource.name);
  Change change{"datasource", "", Change::Action::moved};
  store_datasource(context, datasource, change);
  change.name = datasource.name;
  audit(context, "datasource.move", datasource.name, "from " + old_name);
  transaction.commit();
  return change;
}

Json shown_settings(const Context& context, const Datasource& datasource) {
  return HiddenInputs(context, datasource).shown_settings(declared_settings(context.home(), datasource));
}

Json datasource_declaration(const Context& context, const Datasource& datasource) {
  Json declaration = {{"name", datasource.name}};
  declaration.update(shown_settings(context, datasource));
  return declaration;
}

std::unique_ptr<TableFile> open_current_table(const Context& context, const DatasourceState& state) {
  if (!state.version) return nullptr;
  return std::make_unique<TableFile>(Snapshot(context.home(), state.datasource, state.version->number).path());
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
  refuse_output_among_snapshots(context, request.output);
  const Snapshot snapshot(context.home(), datasource, request.version, effort.stop);
  const Turn turn = Turn::for_download(context, snapshot.version().columns.size(), request.options.format, effort.stop);
  audit_export(context, datasource, snapshot.version());
  return {datasource.name, snapshot.version(), write_table(snapshot.path(), request.options, sink, effort)};
}

std::string current_snapshot_path(const Context& context, const std::string& name) {
  const Datasource datasource = permitted_datasource(context, name, Capability::view);
  // Other programs will read the path unchecked. One in S3 is not fetched just for this.
  if (!context.home().is_shared()) Snapshot(context.home(), datasource);
  return stable_path(context.home(), datasource);
}

}  // namespace sheaf
