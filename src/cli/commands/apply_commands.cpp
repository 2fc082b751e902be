#include <filesystem>

#include "app/apply.h"
#include "app/yaml.h"
#include "base/file.h"
#include "cli/changes.h"
#include "cli/commands.h"
#include "cli/open_context.h"

namespace sheaf::cli {
namespace {

void run_apply(Invocation& call) {
  const std::string& path = call.arguments()[0];
  const bool piped = path == "-" || path.starts_with("/dev/");
  const ApplyRequest request{.text = read_small_file(path == "-" ? "/dev/stdin" : path),
                             .file = path == "-" ? "standard input" : path,
                             .folder = piped ? "." : (std::filesystem::path(path).parent_path() / ".").string(),
                             .dry_run = call.is_on("dry-run"),
                             .repoint = call.is_on("repoint")};
  for (const Change& change : apply_declarations(open_context(call), request))
    print_change(call, change, request.dry_run);
}

void run_dump(Invocation& call) {
  const Json declared = dump_declarations(open_context(call));
  call.console().print(call.json() ? json_line(declared) : yaml_text(declared));
}

}  // namespace

std::vector<Command> apply_commands() {
  return {
      {.name = "apply",
       .summary = "Create or update the connections and datasources that a YAML file declares.",
       .details = "All of it is saved, or nothing. Nothing is refreshed or deleted. ${NAME} in a value is taken from "
                  "the environment, and local paths are relative to the file. A FILE of - is standard input. "
                  "`sheaf settings` lists the keys.",
       .arguments = {"FILE", 1, 1},
       .flags = {{"dry-run", "", "Say what would change, and save nothing."}, repoint_flag()},
       .example = "sheaf apply sheaf.yaml",
       .run = run_apply},
      {.name = "dump",
       .summary = "Print all connections and datasources as YAML for `apply`, without secrets.",
       .example = "sheaf dump > sheaf.yaml",
       .run = run_dump}};
}

}  // namespace sheaf::cli
