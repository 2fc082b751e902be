// Writes a completion script from the commands' own declarations.
#include <fmt/format.h>

#include <map>
#include <set>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/help.h"

namespace sheaf::cli {
namespace {

// Where it offers nothing, the shell completes file names.
constexpr std::string_view kCompletionScript = R"sh(_sheaf_words() {{
  case $1 in
{}    *) return 1 ;;
  esac
}}

_sheaf() {{
  local name=sheaf current=${{COMP_WORDS[COMP_CWORD]}} words word i
  for ((i = 1; i < COMP_CWORD; i++)); do
    word=${{COMP_WORDS[i]}}
    if _sheaf_words "$name $word" >/dev/null; then name="$name $word"; fi
  done
  words=$(_sheaf_words "$name")
  if [[ $words == -* && $current != -* ]]; then words=; fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}

complete -o default -F _sheaf sheaf)sh";

void run_completion(Invocation& call) {
  std::map<std::string, std::set<std::string>> following;
  for (const Command& command : all_commands()) {
    std::string name = "sheaf";
    for (const std::string& word : split(command.name, ' ')) {
      following[name].insert(word);
      name += " " + word;
    }
    for (const Flag& flag : all_flags(command)) following[name].insert("--" + flag.name);
  }
  std::string cases;
  for (const auto& [name, words] : following) {
    cases += fmt::format("    '{}') echo '{}' ;;\n", name, join({words.begin(), words.end()}, " "));
  }
  call.console().print(fmt::format(kCompletionScript, cases));
}

}  // namespace

Command completion_command() {
  return {.name = "completion",
          .summary = "Print a script that completes commands and flags in bash and zsh.",
          .details = "In zsh, first run `autoload -U compinit bashcompinit && compinit && bashcompinit`.",
          .uses_home = false,
          .reports = false,
          .example = "source <(sheaf completion)",
          .run = run_completion};
}

}  // namespace sheaf::cli
