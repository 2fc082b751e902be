#include "cli/test_report.h"

#include <fmt/format.h>

namespace sheaf::cli {

void report_test(Invocation& call, const ConnectionTest& test) {
  Console& console = call.console();
  if (!test.passed()) call.record_failure(test.try_later() ? Failure::try_later : Failure::failed);
  if (call.json()) return console.print_json(test);
  for (const TestStep& step : test.steps) {
    console.print(fmt::format("{:<8}{}{}{}", has_error(step.findings) ? "failed" : "ok", step.name,
                              step.detail.empty() ? "" : ": ", step.detail));
    console.findings(step.findings);
  }
}

}  // namespace sheaf::cli
