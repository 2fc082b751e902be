#include "app/runs/runs.h"

#include <fmt/format.h>

#include <utility>

#include "app/audit.h"
#include "app/datasources/authors.h"
#include "app/datasources/hidden_inputs.h"
#include "app/permissions.h"
#include "app/runs/run_one.h"
#include "app/turns.h"
#include "base/text.h"
#include "store/snapshots.h"

namespace sheaf {
namespace {

History living_history(const Context& context, const Datasource& datasource) {
  mark_dead_runs(context.home(), datasource);
  return {context.catalog(), datasource};
}

RunReport with_flows(const Context& context, const RunRequest& request, RunReport report) {
  if (report.run.number == 0 || any_failure(report) == Failure::cancelled) return report;
  refresh_in_order(context, {}, {report.datasource},
                   {[&](const std::string& /*name*/) { return request; },
                    [&](RunReport flow) { report.flows.push_back(std::move(flow)); }});
  return report;
}

}  // namespace

RunReport refresh_on_schedule(const Context& author, const Datasource& datasource, const RunRequest& request) {
  return with_flows(author, request, refresh_unattended(author.home(), datasource, request));
}

RunReport refresh_datasource(const Context& context, const std::string& name, RunRequest request) {
  std::vector<RunReport> reports;
  refresh_datasources(context, {name},
                      {[&](const std::string& /*name*/) { return request; },
                       [&](RunReport report) { reports.push_back(std::move(report)); }});
  RunReport first = std::move(reports.front());
  first.flows.assign(reports.begin() + 1, reports.end());
  return first;
}

void refresh_datasources(const Context& context, const std::vector<std::string>& names, const RefreshSeries& series) {
  refresh_in_order(context, names, {}, series);
}

void check_datasources(const Context& context, const std::vector<std::string>& names, const RefreshSeries& series) {
  for (const std::string& name : names) {
    const RunReport report = check_datasource(context, name, series.request(name));
    series.take(report);
    if (report.failure == Failure::cancelled) return;
  }
}

RunReport check_datasource(const Context& context, const std::string& name, RunRequest request) {
  if (request.actor.empty()) request.actor = context.actor();
  try {
    const Datasource datasource = permitted_datasource(context, name, Capability::run);
    require_source(context, datasource);
    return check(context.home(), datasource, request, author_rights(context.home(), datasource));
  } catch (const Error& error) {
    return unstarted_report(name, error);
  }
}

RunReport roll_back(const Context& context, const std::string& name, std::int64_t version, const RunRequest& request) {
  const RunAction action{"rollback", "version " + std::to_string(version),
                         [&](RecordedRun& run) { rollback(run, version); }};
  return with_flows(context, request, run_for_user(context, name, action, request));
}

RunReport forget_file(const Context& context, const std::string& name, const std::string& file,
                      const RunRequest& request) {
  const RunAction action{"forget", file, [&](RecordedRun& run) { forget(run, file); }};
  return with_flows(context, request, run_for_user(context, name, action, request));
}

std::vector<std::string> datasource_names(const Context& context) {
  std::vector<std::string> names;
  for (NameAndId& one : context.catalog().datasource_names()) {
    if (context.has(Capability::view, folder_of(one.name))) names.push_back(std::move(one.name));
  }
  return names;
}

std::vector<Run> list_runs(const Context& context, const std::string& name, std::int64_t most) {
  const Datasource datasource = permitted_datasource(context, name, Capability::view);
  std::vector<Run> runs = living_history(context, datasource).runs(most);
  const HiddenInputs hidden(context, datasource);
  for (Run& run : runs) hidden.hide(run.findings);
  return runs;
}

std::vector<Version> list_versions(const Context& context, const std::string& name) {
  return History(context.catalog(), permitted_datasource(context, name, Capability::view)).versions();
}

RunDetails show_run(const Context& context, const std::string& name, std::int64_t number) {
  const Datasource datasource = permitted_datasource(context, name, Capability::view);
  History history = living_history(context, datasource);
  RunDetails details{history.run(number)};
  HiddenInputs(context, datasource).hide(details.run.findings);
  details.files = history.used_files(details.run);
  // What a flow used is datasources, under the paths that they had then.
  for (UsedFile& file : details.files) {
    if (!datasource.definition.inputs.empty() && !context.has(Capability::view, folder_of(file.path)))
      file.path = kHiddenPath;
  }
  return details;
}

Json show_submissions(const Context& context, const std::string& name) {
  const Datasource datasource = permitted_datasource(context, name, Capability::view);
  if (datasource.definition.variables.empty()) {
    fail(
        "no_submissions",
        fmt::format("{} has no variables, so nothing tells who sent a file.", in_quotes(datasource.name)),
        R"(Name the parts of its path, as in PL_{entity}_{month:yyyy-MM}.xlsx, and declare each under variables as "*".)");
  }
  Json grid = History(context.catalog(), datasource).submissions();
  if (grid.is_null()) {
    fail("no_submissions", fmt::format("no refresh has listed the files of {} yet.", in_quotes(datasource.name)),
         "Refresh it first.", {}, {action_fix("Refresh", "refresh", datasource.name)});
  }
  grid["datasource"] = datasource.name;
  return grid;
}

Diff diff_versions(const Context& context, const std::string& name, const DiffRequest& request) {
  const Datasource datasource = permitted_datasource(context, name, Capability::view);
  const Turn turn = Turn::for_view(context, request.effort.stop);
  Diff result = diff(context.home(), datasource, request);
  audit_read(context, datasource.name, fmt::format("changes from version {} to {}", result.from, result.to));
  return result;
}

}  // namespace sheaf
