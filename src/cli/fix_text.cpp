#include "cli/fix_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/yaml.h"
#include "base/shell_word.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/setting_flags.h"

namespace sheaf::cli {
namespace {

std::string plain_value(const Json& value) { return value.is_string() ? value.get<std::string>() : yaml_line(value); }

// " --date-order dmy --accept". Those of `known` that take YAML get a map whole.
std::string as_flags(const Json& settings, const std::vector<Flag>& known = {}) {
  std::string text;
  for (const auto& [name, value] : settings.items()) {
    const std::string flag = " --" + flag_name(name);
    if (value.is_boolean()) {
      text += value.get<bool>() ? flag : flag + "=false";
      continue;
    }
    const auto declared = std::ranges::find(known, flag_name(name), &Flag::name);
    if (value.is_object() && declared != known.end() && declared->value == "YAML") {
      text += flag + " " + shell_word(yaml_line(value));
      continue;
    }
    for (const auto& [key, item] : value.items()) {  // A single value counts as its own one item.
      text += flag + " " + shell_word((value.is_object() ? key + "=" : "") + plain_value(item));
    }
  }
  return text;
}

bool takes_as_flags(const Command* command, const Json& settings) {
  if (command == nullptr) return false;
  const std::vector<Flag> flags = all_flags(*command);
  for (const auto& [name, value] : settings.items()) {
    const auto flag = std::ranges::find(flags, flag_name(name), &Flag::name);
    if (flag == flags.end() || value.is_null()) return false;
  }
  return true;
}

// An argument that the command needs and the fix does not know stands as in the command's help: NAME, FILE.
std::string as_command(const std::string& action, Json options, const std::string& datasource) {
  const std::vector<Command> commands = all_commands();
  const auto command = std::ranges::find(commands, action, &Command::name);
  const Arguments arguments = command == commands.end() ? Arguments() : command->arguments;
  std::vector<std::string> words = split(arguments.usage, ' ');
  words.resize(std::max<std::size_t>(arguments.least, arguments.usage.starts_with("NAME") ? 1 : 0));
  const std::string name = options.value("name", action.starts_with("connection") ? "" : datasource);
  if (!name.empty() && arguments.usage.starts_with("NAME")) words[0] = shell_word(name);
  options.erase("name");
  words.insert(words.begin(), {"sheaf", action});
  return join(words, " ") + as_flags(options);
}

std::string as_yaml(const Json& settings) {
  std::vector<std::string> steps;
  for (const auto& [name, value] : settings.items()) {
    steps.push_back(value.is_null()         ? "remove the setting " + name
                    : value.is_structured() ? fmt::format("add {}: {}", name, yaml_line(value))
                                            : fmt::format("set {}: {}", name, yaml_line(value)));
  }
  return join(steps, ", and ");
}

}  // namespace

std::string fix_text(const Fix& fix, const Command* running, const std::string& datasource) {
  const Json& settings = fix.settings;
  if (fix.scope == FixScope::action) return as_command(fix.action, settings, datasource);
  const bool as_own_flags = datasource.empty() && takes_as_flags(running, settings);
  if (fix.scope != FixScope::request) {
    return (as_own_flags ? "add" + as_flags(settings, all_flags(*running)) : as_yaml(settings)) +
           (fix.scope == FixScope::file ? " (under overrides, if other files differ)" : "");
  }
  if (const std::string secret = settings.value("secret", ""); !secret.empty()) {
    return fmt::format("add --{0}-env VARIABLE or --{0}-file FILE; in YAML, {1}: ${{VARIABLE}}", flag_name(secret),
                       secret);
  }
  if (as_own_flags) return "add" + as_flags(settings);
  if (settings.contains("accept") || settings.contains("full")) return as_command("refresh", settings, datasource);
  if (settings.contains("repoint") || settings.contains("take_over")) {
    return as_command("datasource edit", settings, datasource);
  }
  return as_yaml(settings);
}

}  // namespace sheaf::cli
