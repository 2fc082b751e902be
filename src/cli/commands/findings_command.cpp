// The reference page docs/reference/findings.md is this command's output.
#include <fmt/format.h>

#include <map>

#include "base/codes/codes.h"
#include "base/text.h"
#include "cli/commands.h"

namespace sheaf::cli {
namespace {

constexpr std::string_view kFindingsIntroduction = R"(# Findings

Anything Sheaf has to say about data or a request is a finding, with a stable `code`. An error fails the command; a
warning or notice does not, and `accept_findings` can silence it. It can also accept a [doubt](tables.md), an error
where a guess would change rows or sums. Many findings come with [fixes](api.md#fixes).
`sheaf findings > docs/reference/findings.md` writes this page from the program's own registry.)";

constexpr std::string_view kStatusesIntroduction = R"(
## HTTP statuses

The first error decides the status of the API's reply. With a code that is not listed here, it is 400 for a wrong request
or setting, 503 if it is worth trying later, and otherwise 422.

| Status | Codes |
|---|---|)";

std::vector<std::string> severity_names(const codes::Code& code) {
  std::vector<std::string> names;
  if ((code.severities & codes::kError) != 0) names.emplace_back("error");
  if ((code.severities & codes::kWarning) != 0) names.emplace_back("warning");
  if ((code.severities & codes::kNotice) != 0) names.emplace_back("notice");
  return names;
}

void run_findings(Invocation& call) {
  Console& console = call.console();
  std::map<int, std::vector<std::string>> by_status;
  console.print(kFindingsIntroduction);
  for (const codes::Topic& topic : codes::all_topics()) {
    console.print(fmt::format("\n## {}\n\n| Code | Severity | Meaning |\n|---|---|---|", topic.title));
    for (const codes::Code& code : topic.codes) {
      console.print(fmt::format("| `{}` | {} | {} |", code.name, join(severity_names(code), ", "), code.meaning));
      if (code.http_status != 0) by_status[code.http_status].push_back(fmt::format("`{}`", code.name));
    }
  }
  console.print(kStatusesIntroduction);
  for (const auto& [status, names] : by_status) console.print(fmt::format("| {} | {} |", status, join(names, ", ")));
}

}  // namespace

Command findings_command() {
  return {.name = "findings",
          .summary = "Print the reference of all codes of errors, warnings and notices, in Markdown.",
          .uses_home = false,
          .reports = false,
          .example = "sheaf findings | grep mixed_types",
          .run = run_findings};
}

}  // namespace sheaf::cli
