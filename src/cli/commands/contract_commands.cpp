#include <fmt/format.h>

#include "app/contracts/contracts.h"
#include "app/datasources/datasources.h"
#include "app/yaml.h"
#include "base/file.h"
#include "base/shell_word.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/open_context.h"

namespace sheaf::cli {
namespace {

void run_contract_propose(Invocation& call) {
  Console& console = call.console();
  const Context context = open_context(call);
  Json proposal = propose_contract(context, call.arguments()[0], call.effort());
  const std::string name = proposal["datasource"];
  std::optional<Change> change;
  if (call.is_on("apply")) {
    if (show_datasource(context, name).declaration.contains("contract")) {
      fail("contract_exists", fmt::format("{} has a contract, which the proposal would replace.", in_quotes(name)),
           fmt::format("Take it away first, with `sheaf datasource edit {} --unset contract`.", shell_word(name)));
    }
    change = save_contract(context, name, proposal["contract"]);
    proposal["status"] = action_name(change->action);
  }
  if (call.json()) return console.print_json(proposal);
  console.print("contract:");
  for (const Json& rule : proposal["contract"]) console.print("  - " + yaml_line(escape_variables(rule)));
  if (change) {
    console.note(fmt::format("Saved as the contract of {}.", name));
    console.findings(change->findings);
  } else {
    console.hint("Nothing was saved. Put this in the datasource's YAML, or add --apply.");
  }
}

// A list of rules, or what `contract propose` prints.
Json draft_from(const Invocation& call, const std::string& path) {
  const bool piped = path == "-";
  const Json value =
      parse_yaml_file(read_small_file(piped ? "/dev/stdin" : path), piped ? "standard input" : path).value;
  Json rules = value.is_object() ? value.value("contract", Json()) : value;
  if (!rules.is_array()) call.misuse("--rules must name a YAML list of rules, by itself or under `contract:`.");
  return rules;
}

void print_verdicts(Console& console, const Json& report) {
  const std::string name = report["datasource"];
  if (report["rules"].empty()) {
    return console.print(
        fmt::format("{} has no contract. `sheaf contract propose {}` drafts one.", name, shell_word(name)));
  }
  Grid grid{.rows = {{"result", "severity", "rule"}}};
  for (const Json& rule : report["rules"]) grid.rows.push_back({rule["status"], rule["severity"], rule["description"]});
  console.print_grid(std::move(grid));
  const Findings findings = report["findings"];
  console.findings(findings);
  const auto rules = static_cast<std::int64_t>(report["rules"].size());
  console.print(fmt::format("{}: version {} keeps {} of {}", name, report["version"].get<std::int64_t>(),
                            with_thousands(rules - std::ssize(findings)), count_of(rules, "rule")));
}

void run_contract_check(Invocation& call) {
  const auto draft = call.text("rules").transform([&](const std::string& path) { return draft_from(call, path); });
  const Json report = check_contract(open_context(call), call.arguments()[0], draft, call.effort());
  if (report["status"] != "passed") call.record_failure(Failure::refused);
  if (call.json()) return call.console().print_json(report);
  print_verdicts(call.console(), report);
}

void run_contract_export(Invocation& call) {
  const Json document = export_contract(open_context(call), call.arguments()[0]);
  call.console().print(call.json() ? json_line(document) : yaml_text(document));
}

}  // namespace

std::vector<Command> contract_commands() {
  return {{.name = "contract propose",
           .summary = "Draft a contract: rules that hold for a datasource's current table.",
           .details = "Columns and their types are errors; what merely holds today is a warning.",
           .arguments = {"NAME", 1, 1},
           .flags = {{"apply", "", "Save it, if the datasource has no contract yet."}},
           .example = "sheaf contract propose stock --apply",
           .run = run_contract_propose},
          {.name = "contract check",
           .summary = "Check a datasource's current table against its contract.",
           .details = "It reads no source file. `sheaf check` tells what a refresh would make of those.",
           .arguments = {"NAME", 1, 1},
           .flags = {{"rules", "FILE", "Try the rules of this YAML file instead; - is standard input."}},
           .example = "sheaf contract check stock --rules draft.yaml",
           .run = run_contract_check},
          {.name = "contract export",
           .summary = "Print a datasource's contract in the Open Data Contract Standard 3.1.0.",
           .arguments = {"NAME", 1, 1},
           .example = "sheaf contract export stock > stock.odcs.yaml",
           .run = run_contract_export}};
}

}  // namespace sheaf::cli
