#include "app/runs/run_one.h"

#include <fmt/format.h>

#include "app/audit.h"
#include "app/datasources/authors.h"
#include "app/datasources/health_messages.h"
#include "app/permissions.h"
#include "base/json.h"
#include "definition/declaration.h"
#include "outputs/deliver.h"
#include "outputs/lineage.h"
#include "refresh/recorded_run.h"

namespace sheaf {
namespace {

// Throws unless the run may start.
using Admit = std::function<void(const Datasource& locked, const InputRights&)>;

// Next month's file may prove nothing, as when all its days are 12 or less.
void save_proved_settings(Home& home, const Datasource& datasource, RunReport& report) {
  if (report.proved.empty() || report.failure) return;
  auto transaction = home.catalog().begin();
  Datasource current = home.catalog().datasource_by_id(datasource.id);
  if (current.settings != datasource.settings) return;
  Json settings = current.settings;
  settings.update(report.proved);
  current.define(check_settings(datasource_settings(), settings));
  home.catalog().save_datasource(current);
  transaction.commit();
  for (const auto& [name, value] : report.proved.items()) {
    report.run.findings.push_back(make_notice(
        "setting_saved",
        fmt::format("saved {}: {}, which this file proves, for the files that follow.", name, json_line(value)),
        "If a later file is written another way, change that setting."));
  }
}

RunReport run_if_admitted(Home& home, const Datasource& found, const RunAction& action, const RunRequest& request,
                          const Admit& admit) {
  RecordedRun run(home, found, action.name, request);
  const Datasource& datasource = run.datasource();
  Run& record = run.report().run;
  bool is_switched_off = false;
  const bool is_current = run.finish(failure_of([&] {
    run.lock();
    const InputRights rights = author_rights(home, datasource);
    admit(datasource, rights);
    is_switched_off = rights.switched_off && action.name == "refresh";
    if (!run.start(rights)) return;
    report_lineage(home, datasource, record);
    if (is_switched_off) throw Error(Failure::failed, *rights.switched_off);
    action.act(run);
  }));
  if (record.number != 0) report_lineage(home, datasource, record);
  if (!is_current) return run.report();

  const std::optional<Error> broken = failure_of([&] {
    save_proved_settings(home, datasource, run.report());
    if (!is_switched_off) deliver(home, datasource, request, record);
    notify::post_changes(home, datasource);
  });
  if (broken) record.deliveries.push_back({.version = record.version, .findings = broken->findings()});
  return run.report();
}

}  // namespace

void require_run(const Context& context, const Datasource& datasource, const std::string& action, bool accept) {
  // Accepting overrides what an editor has set, and can drop rows.
  if (accept || action != "refresh") require_capability(context, Capability::edit, datasource.name);
  action == "refresh" ? require_refresh(context, datasource) : require_destinations(context, datasource);
}

RunReport run_for_user(const Context& context, const std::string& name, const RunAction& action, RunRequest request) {
  if (request.actor.empty()) request.actor = context.actor();
  const auto admit = [&](const Datasource& locked, const InputRights& /*rights*/) {
    // A command that runs many datasources can outlast a grant.
    require_run(user_context(context.shared_home(), context.user().id), locked, action.name, request.accept);
    audit(context, "datasource." + action.name, locked.name, action.detail);
  };
  try {
    return run_if_admitted(context.home(), permitted_datasource(context, name, Capability::run), action, request,
                           admit);
  } catch (const Error& error) {
    return unstarted_report(name, error);
  }
}

RunReport refresh_unattended(Home& home, const Datasource& datasource, const RunRequest& request) {
  const auto admit = [&](const Datasource& locked, const InputRights& rights) {
    if (locked.schedule_paused) {
      fail_later("schedule_paused", "a rollback paused the schedule while this run was waiting.", "Refresh by hand.");
    }
    if (rights.switched_off) return;  // The run only records why.
    const std::optional<Context> author = find_author(home, locked);
    if (!author) throw Error(Failure::failed, author_gone(locked));
    require_refresh(*author, locked);
    audit(*author, "datasource.refresh", locked.name);
  };
  return run_if_admitted(home, datasource, {"refresh", "", refresh}, request, admit);
}

RunReport unstarted_report(const std::string& name, const Error& error) {
  return {.datasource = name,
          .run = {.status = RunStatus::failed,
                  .retry = error.failure() == Failure::try_later,
                  .findings = error.findings()},
          .failure = error.failure()};
}

}  // namespace sheaf
