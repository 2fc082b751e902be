#include <fmt/format.h>

#include "app/runs/runs.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/open_context.h"

namespace sheaf::cli {
namespace {

constexpr std::int64_t kPeriodsShown = 6;

// A file that was received shows its day, so that the words stand out.
std::string submission_text(const Json& cell) {
  if (cell.is_null()) return "";
  return cell["state"] == "received" ? "received " + cell.value("modified_at", "").substr(0, 10)
                                     : cell.value("state", "");
}

void run_submissions(Invocation& call) {
  Console& console = call.console();
  const Json submissions = show_submissions(open_context(call), call.arguments()[0]);
  if (call.json()) return console.print_json(submissions);
  const std::vector<std::string> periods = submissions["periods"];
  const auto first =
      std::max<std::int64_t>(0, std::ssize(periods) - call.integer("periods", 1).value_or(kPeriodsShown));
  Grid grid{.rows = {{join(submissions["sender_variables"].get<std::vector<std::string>>(), " / ")}}};
  grid.rows[0].insert(grid.rows[0].end(), periods.begin() + first, periods.end());
  Findings findings;
  std::vector<std::vector<std::string>> late(periods.size());
  for (const Json& row : submissions["rows"]) {
    std::vector<std::string>& line = grid.rows.emplace_back(1, row.value("sender", ""));
    for (std::int64_t i = 0; i < std::ssize(periods); ++i) {
      const Json& cell = row["cells"][i];
      if (i >= first) line.push_back(submission_text(cell));
      if (cell.contains("finding")) findings.push_back(cell["finding"]);
      if (submission_text(cell) == "missing" && !line.front().empty()) late[i].push_back(line.front());
    }
  }
  console.print_grid(std::move(grid));
  for (std::size_t i = 0; i < periods.size(); ++i) {
    if (!late[i].empty()) console.print(printable(fmt::format("Missing for {}: {}", periods[i], join(late[i], ", "))));
  }
  console.findings(findings, submissions.value("datasource", ""));
}

}  // namespace

Command submissions_command() {
  return {.name = "submissions",
          .summary = "Show who has sent which period's file, and who has not.",
          .details = "The grid comes from the variables of the datasource's path, as its last refresh found them.",
          .arguments = {"NAME", 1, 1},
          .flags = {{"periods", "N", fmt::format("How many of the latest periods to show ({}).", kPeriodsShown)}},
          .example = "sheaf submissions closing",
          .run = run_submissions};
}

}  // namespace sheaf::cli
