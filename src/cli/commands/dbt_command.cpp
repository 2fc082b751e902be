#include <fmt/format.h>

#include "app/sql/dbt.h"
#include "base/shell_word.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/open_context.h"

namespace sheaf::cli {
namespace {

void run_dbt(Invocation& call) {
  const std::string& folder = call.arguments()[0];
  if (folder.empty()) call.misuse("the folder's name is empty.");
  const Context context = open_context(call);
  Console& console = call.console();
  console.progress("writing the project");
  const DbtReport report = write_dbt_project(context, folder, call.text("sources").value_or(""), call.effort());
  console.findings(report.findings);
  if (call.json()) {
    return console.print_json({{"status", "succeeded"},
                               {"seeds", report.seeds},
                               {"sources", report.sources},
                               {"models", report.models},
                               {"tests", report.tests},
                               {"findings", report.findings}});
  }
  console.print(fmt::format(
      "Wrote {}{}, {} and {} to {}.", report.sources > 0 ? count_of(report.sources, "source") + ", " : "",
      count_of(report.seeds, "seed"), count_of(report.models, "model"), count_of(report.tests, "test"), folder));
  console.hint(fmt::format("Next: cd {} && dbt build", shell_word(folder)));
}

}  // namespace

Command dbt_command() {
  return {.name = "dbt",
          .summary = "Write a dbt project: datasources as seeds, flows as models, contract rules as tests.",
          .details = "It replaces seeds/sheaf, models/sheaf and tests/sheaf in DIR, and changes no other file there.",
          .arguments = {"DIR", 1, 1},
          .flags = {{"sources", "CONNECTION",
                     "Declare the tables that are delivered through it as sources, in place of seeds."}},
          .example = "sheaf dbt analytics\nsheaf dbt analytics --sources warehouse",
          .run = run_dbt};
}

}  // namespace sheaf::cli
