#include <fmt/format.h>

#include <algorithm>

#include "app/runs/runs.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/open_context.h"
#include "cli/run_reports.h"
#include "cli/wording.h"

namespace sheaf::cli {
namespace {

constexpr std::int64_t kRunsListed = 20;

std::string summary_of_findings(const Run& run) {
  if (has_error(run.findings)) return cut_to_width(printable(describe(run.findings.front())), 60);
  std::vector<std::string> parts;
  const auto undelivered = std::ranges::count(run.deliveries, RunStatus::failed, &Delivery::status);
  if (undelivered > 0) parts.push_back(fmt::format("{} not delivered", count_of(undelivered, "destination")));
  if (!run.findings.empty()) parts.push_back(fmt::format("{} new", run.findings.size()));
  if (run.known_findings > 0) parts.push_back(fmt::format("{} known", run.known_findings));
  return join(parts, ", ");
}

Grid grid_of_runs(const std::vector<Run>& runs) {
  Grid grid{.rows = {{"run", "started", "took", "action", "by", "status", "version", "rows", "read", "findings"}},
            .right_aligned = {true, false, true, false, false, false, true, true, true}};
  for (const Run& run : runs) {
    const bool has_table = run.version != 0;
    grid.rows.push_back({std::to_string(run.number), to_the_second(run.started_at),
                         run.finished_at
                             ? fmt::format("{:.1f} s", static_cast<double>(*run.finished_at - run.started_at) / kSecond)
                             : "",
                         run.action, run.actor, status_name(run.status), has_table ? std::to_string(run.version) : "",
                         has_table ? with_thousands(run.rows) : "",
                         run.files.matched > 0 ? fmt::format("{} of {}", run.files.read, run.files.matched) : "",
                         summary_of_findings(run)});
  }
  return grid;
}

void print_one_run(const Invocation& call, const RunDetails& details) {
  Console& console = call.console();
  if (call.json()) return console.print_json(run_details_json(details));
  console.print_grid(grid_of_runs({details.run}));
  if (!details.files.empty()) {
    Grid files{.rows = {{"file", "modified", "tag"}}};
    for (const UsedFile& file : details.files)
      files.rows.push_back({file.path, to_the_second(file.modified_at), file.tag});
    console.print("");
    console.print_grid(std::move(files));
  }
  console.findings(details.run.findings);
  print_deliveries(call, details.run);
}

void run_runs(Invocation& call) {
  const std::string& name = call.arguments()[0];
  if (call.arguments().size() > 1) {
    const std::int64_t number = call.number_argument(1, "run");
    return print_one_run(call, show_run(open_context(call), name, number));
  }
  const std::int64_t most = call.integer("limit", 1).value_or(kRunsListed);
  const std::vector<Run> runs = list_runs(open_context(call), name, most);
  if (call.json()) {
    for (const Run& run : runs) call.console().print_json(run_json(run));
  } else if (runs.empty()) {
    call.console().note(fmt::format("{} has not been refreshed yet.", in_quotes(name)));
  } else {
    call.console().print_grid(grid_of_runs(runs));
  }
}

}  // namespace

Command runs_command() {
  return {.name = "runs",
          .summary = "List a datasource's runs, the newest first.",
          .details = "With the number of a run, show its findings and the version of each file that it used.",
          .arguments = {"NAME [RUN]", 1, 2},
          .flags = {{"limit", "N", fmt::format("How many to list ({}).", kRunsListed)}},
          .example = "sheaf runs stock_counts",
          .run = run_runs};
}

}  // namespace sheaf::cli
