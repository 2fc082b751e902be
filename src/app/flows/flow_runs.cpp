#include <algorithm>
#include <set>

#include "app/datasources/authors.h"
#include "app/datasources/health_messages.h"
#include "app/flows/flows.h"
#include "app/permissions.h"
#include "app/runs/run_one.h"
#include "definition/flow.h"

namespace sheaf {
namespace {

bool has_code(const Findings& findings, const std::string& code) {
  return std::ranges::contains(findings, code, &Finding::code);
}

class OrderedRefresh {
 public:
  OrderedRefresh(const Context& context, const RefreshSeries& series) : context_(context), series_(series) {}

  void run(const std::vector<std::string>& names, const std::vector<std::string>& changed) {
    std::set<std::string> sources;
    std::set<std::string> asked_flows;
    for (const std::string& name : changed) {
      if (const auto datasource = find(name)) sources.insert(datasource->id);
    }
    for (const std::string& name : names) {
      const std::optional<Datasource> datasource = find(name);
      if (datasource && datasource->definition.has_sql()) {
        asked_flows.insert(datasource->id);
        continue;
      }
      if (is_cancelled_) return;
      RunReport report = refresh_for_user(name);
      // Without a recorded run, the user may have had no right to start anything.
      if (datasource && report.run.number != 0) sources.insert(datasource->id);
      take(std::move(report));
    }
    std::set<std::string> all = sources;
    all.insert_range(asked_flows);
    const auto is_source = [&](const FlowInput& input) { return sources.contains(input.id); };
    for (const Datasource& flow : flows_downstream(context_.catalog().datasources(), all)) {
      const bool follows = std::ranges::any_of(flow.definition.inputs, is_source);
      const bool has_run = asked_flows.contains(flow.id) ? refresh_asked(flow) : follows && refresh_if_due(flow);
      // A process that publishes an input meanwhile finds the flow running, and leaves it to this one.
      while (has_run && has_succeeded_ && refresh_if_due(flow)) continue;
      // It has nothing new to read when its input has failed, but its health changes.
      if (follows && !has_run) notify::post_changes(context_.home(), flow);
      if (has_run || follows) sources.insert(flow.id);
    }
  }

 private:
  std::optional<Datasource> find(const std::string& name) const {
    try {
      return permitted_datasource(context_, name, Capability::view);
    } catch (const Error&) {
      return std::nullopt;  // Its refresh says why.
    }
  }

  RunReport refresh_for_user(const std::string& name) const {
    return run_for_user(context_, name, {"refresh", "", refresh}, series_.request(name));
  }

  void take(RunReport report, bool is_visible = true) {
    is_cancelled_ = any_failure(report) == Failure::cancelled;
    has_succeeded_ = !report.failure;
    if (is_visible) series_.take(std::move(report));
  }

  bool refresh_asked(const Datasource& flow) {
    if (is_cancelled_) return false;
    RunReport report = refresh_for_user(flow.name);
    const bool is_recorded = report.run.number != 0;
    take(std::move(report));
    return is_recorded;
  }

  bool refresh_if_due(const Datasource& listed) {
    const std::optional<Datasource> flow = context_.catalog().find_datasource(listed.name);
    if (is_cancelled_ || !flow || flow->schedule_paused || !is_behind_inputs(context_.catalog(), *flow)) return false;
    // One run is enough to record why a flow is switched off.
    const std::vector<Run> last = History(context_.catalog(), *flow).runs(1);
    const bool was_off = !last.empty() && has_code(last.front().findings, "flow_switched_off");
    if (was_off && author_rights(context_.home(), *flow).switched_off) return false;

    const RunRequest asked = series_.request(flow->name);
    RunReport report = refresh_unattended(context_.home(), *flow,
                                          {.actor = "new input", .effort = asked.effort, .progress = asked.progress});
    const Findings& findings = report.run.findings;
    if (has_code(findings, "already_running") || has_code(findings, "schedule_paused")) return false;
    take(std::move(report), can_see(context_, *flow));
    return true;
  }

  const Context& context_;
  const RefreshSeries& series_;
  bool is_cancelled_ = false;
  bool has_succeeded_ = false;  // The last run.
};

}  // namespace

void refresh_in_order(const Context& context, const std::vector<std::string>& names,
                      const std::vector<std::string>& changed, const RefreshSeries& series) {
  OrderedRefresh(context, series).run(names, changed);
}

}  // namespace sheaf
