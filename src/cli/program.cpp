#include "cli/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <utility>

#include "app/jobs/job_process.h"
#include "base/json.h"
#include "base/shell_word.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/signals.h"
#include "outputs/lineage.h"
#include "sql/sql_child.h"

namespace sheaf::cli {
namespace {

using Words = std::vector<std::string>;

// Takes out the next word of the command's name. The shared flags may stand before it.
std::optional<std::string> take_name_word(Words& words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "--home") {
      ++i;
    } else if (!words[i].starts_with('-')) {
      std::string word = std::move(words[i]);
      words.erase(words.begin() + static_cast<std::ptrdiff_t>(i));
      return word;
    }
  }
  return std::nullopt;
}

// The words that may follow `prefix` in a command's name.
Words next_words(const std::vector<Command>& commands, const std::string& prefix) {
  Words next;
  for (const Command& command : commands) {
    if (!command.name.starts_with(prefix)) continue;
    const std::string word = split(command.name.substr(prefix.size()), ' ')[0];
    if (!std::ranges::contains(next, word)) next.push_back(word);
  }
  return next;
}

// The nearest by spelling, or else one that the word is the start of.
std::string nearest_word(const std::string& word, const Words& known) {
  const auto longer = std::ranges::find_if(known, [&](const std::string& each) { return each.starts_with(word); });
  constexpr std::size_t kTellingStart = 4;
  if (longer != known.end() && word.size() >= kTellingStart)
    return fmt::format("Did you mean {}? ", in_quotes(*longer));
  return suggestion(word, known);
}

std::string command_suggestion(const std::vector<Command>& commands, const std::string& prefix,
                               const std::string& word) {
  Words whole_names;
  for (const Command& command : commands) {
    if (command.name == word || command.name.ends_with(" " + word)) whole_names.push_back(in_quotes(command.name));
  }
  if (!whole_names.empty()) return fmt::format("Did you mean {}? ", join(whole_names, " or "));
  if (prefix.empty() && word.contains('.'))
    return fmt::format("To read a file, run `sheaf read {}`. ", shell_word(word));
  return nearest_word(word, next_words(commands, prefix));
}

// Takes the name out of the words: that of a command, of a group of commands, or none.
std::string take_name(const std::vector<Command>& commands, Words& words) {
  std::string name;
  while (!std::ranges::contains(commands, name, &Command::name)) {
    const auto word = take_name_word(words);
    if (!word) break;
    if (*word == "help") {
      words.emplace_back("--help");
      continue;
    }
    const std::string prefix = name.empty() ? "" : name + " ";
    if (!std::ranges::contains(next_words(commands, prefix), *word)) {
      fail_usage(
          "unknown_command", fmt::format("there is no command {}.", in_quotes(prefix + *word)),
          fmt::format("{}`sheaf {}--help` lists the commands.", command_suggestion(commands, prefix, *word), prefix));
    }
    name = prefix + *word;
  }
  return name;
}

[[noreturn]] void refuse_flag(const Command& command, const std::vector<Flag>& flags, const std::string& given) {
  Words names;
  for (const Flag& flag : flags) names.push_back("--" + flag.name);
  if (std::ranges::contains(names, given + "-env")) {
    fail_usage("secret_in_flag", fmt::format("{} is a secret, and other users can see the value of a flag.", given),
               fmt::format("Give {0}-env VARIABLE or {0}-file FILE, or leave it out to be asked for it.", given));
  }
  fail_usage("unknown_flag", fmt::format("`sheaf {}` has no flag {}.", command.name, given),
             fmt::format("{}`sheaf {} --help` lists its flags.", nearest_word(given, names), command.name));
}

void check_arguments(const Invocation& call) {
  const Command& command = call.command();
  const std::size_t count = call.arguments().size();
  if (count < command.arguments.least) {
    call.misuse(fmt::format("`sheaf {}` needs {}.", command.name, command.arguments.usage));
  }
  if (count > command.arguments.most) {
    call.misuse(
        fmt::format("`sheaf {}` takes {}, and was given {}. Put quotes around a pattern or a value with spaces.",
                    command.name, command.arguments.most == 0 ? "only flags" : command.arguments.usage,
                    count_of(std::ssize(call.arguments()), "argument")));
  }
}

int run_command(const Command& command, const Words& words, Console& console, const std::stop_token& stop) {
  console.set_command(command);
  std::vector<Flag> flags = all_flags(command);
  // A script that passes --home to every command need not know which ones use it.
  if (!command.uses_home) flags.push_back({"home", "FOLDER"});
  const ParsedWords parsed = parse_words(flags, words);
  Invocation call(command, parsed, console, stop);
  if (call.is_on("help")) {
    console.print(command_help(command));
    return 0;
  }
  if (!parsed.lacks_value.empty()) call.misuse(fmt::format("{} needs a value.", parsed.lacks_value));
  if (!parsed.unknown_flags.empty()) refuse_flag(command, flags, parsed.unknown_flags.front());
  check_arguments(call);
  // A switch with a value is refused before any work is done.
  for (const Flag& flag : command_flags(command)) {
    if (flag.value.empty()) call.is_on(flag.name);
  }
  command.run(call);
  return call.status();
}

int dispatch(Words words, Console& console, const std::stop_token& stop) {
  if (words.size() == 3 && words[0] == kRunJobFlag) {
    run_job(words[1], words[2], stop);
    return 0;
  }
  static const std::vector<Command> commands = all_commands();
  const std::string name = take_name(commands, words);
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command != commands.end()) return run_command(*command, words, console, stop);
  if (name.empty() && std::ranges::contains(words, "--version")) {
    console.print("sheaf " SHEAF_VERSION);
    return 0;
  }
  const std::string help = overview(commands, name);
  if (std::ranges::contains(words, "--help") || std::ranges::contains(words, "-h")) {
    console.print(help);
    return 0;
  }
  for (const std::string& line : split(help, '\n')) console.note(line);
  return exit_status(Failure::usage);
}

int report_failure(const Error& error, bool as_json, Console& console) {
  console.findings(error.findings());
  if (as_json) {
    try {
      console.print_json(failure_report(error));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the output itself has failed, as was just said.
    }
  }
  return exit_status(error.failure());
}

int run_reporting_failure(Words words, Console& console, const std::stop_token& stop) {
  const bool as_json = std::ranges::contains(words, "--json");
  const auto report = [&](Finding finding) {
    return report_failure({Failure::failed, std::move(finding)}, as_json, console);
  };
  try {
    return dispatch(std::move(words), console, stop);
  } catch (const OutputClosed&) {
    return 0;
  } catch (const Error& error) {
    return report_failure(error, as_json, console);
  } catch (const std::bad_alloc&) {
    return report(make_error("out_of_memory", "there was not enough memory.", "Free some memory, and try again."));
  } catch (const std::exception& error) {
    return report(make_error("internal_error", fmt::format("Sheaf has a bug: {}.", error.what()),
                             "Please report it, with the command that you ran."));
  }
}

}  // namespace

int run_program(std::vector<std::string> words) {
  const std::stop_token stop = stop_on_signals();
  if (words.size() == 1 && words[0] == kRunSqlFlag) run_sql_child();
  Console console(stop);
  const int status = run_reporting_failure(std::move(words), console, stop);
  console.findings(finish_lineage());
  return status;
}

}  // namespace sheaf::cli
