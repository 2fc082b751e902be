#include "cli/setting_flags.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/change.h"
#include "app/yaml.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"

namespace sheaf::cli {
namespace {

bool takes_several(const Setting& setting) {
  return setting.type == SettingType::text_list || setting.type == SettingType::name_list ||
         setting.type == SettingType::text_map || setting.type == SettingType::object_list;
}

std::string value_name(const Setting& setting) {
  switch (setting.type) {
    case SettingType::integer: return "N";
    case SettingType::boolean: return "";
    case SettingType::choice: return "WORD";
    case SettingType::name_list: return "NAMES";
    case SettingType::text_map: return "KEY=VALUE";
    case SettingType::object:
    case SettingType::object_list: return "YAML";
    default: return setting.local_path ? "PATH" : "TEXT";
  }
}

// Where a setting such as `key_file` exists, it is the way to give the secret `key` in a file.
bool has_file_setting(const Settings& declared, const Setting& secret) {
  return find_setting(declared, std::string(secret.name) + "_file") != nullptr;
}

std::string secret_from_file(const std::string& flag, const std::string& path) {
  try {
    return std::string(trim(read_small_file(path == "-" ? "/dev/stdin" : path)));
  } catch (const Error&) {
    fail_usage("file_access", fmt::format("the file that --{}-file names cannot be read.", flag),
               "Give the path of a file that holds the secret, or - for standard input.");
  }
}

// Errors never repeat the name of the file or variable: a user who misread the flag has put the secret itself there.
Json secret_from_flags(const Invocation& call, const Settings& declared, const Setting& setting) {
  const std::string flag = flag_name(setting.name);
  const auto file = has_file_setting(declared, setting) ? std::nullopt : call.text(flag + "-file");
  const auto variable = call.text(flag + "-env");
  if (file && variable) call.misuse(fmt::format("--{0}-file and --{0}-env cannot both be given.", flag));
  if (file) return secret_from_file(flag, *file);
  if (!variable) return nullptr;
  if (const auto value = environment_text(variable->c_str())) return *value;
  fail_usage("unset_variable", fmt::format("the environment variable that --{}-env names is not set.", flag),
             "Export it first, and give its name without the $.");
}

Json map_from_flags(const Setting& setting, const std::vector<std::string>& values) {
  Json map = Json::object();
  for (const std::string& pair : values) {
    // A column's name is likelier to hold an equals sign than its type or its new name is; a description is not.
    const std::size_t equals = setting.name.ends_with("descriptions") ? pair.find('=') : pair.rfind('=');
    if (equals == std::string::npos) {
      fail_setting(setting.name, fmt::format("cannot be {}.", in_quotes(pair)),
                   fmt::format("Write --{} KEY=VALUE, once for each key.", flag_name(setting.name)));
    }
    map[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
  return map;
}

Json list_from_flags(const Setting& setting, const std::vector<std::string>& values) {
  Json list = Json::array();
  for (const std::string& value : values) {
    if (setting.type == SettingType::name_list) {
      for (const std::string& name : split(value, ',')) list.push_back(trim(name));
    } else {
      list.push_back(setting.type == SettingType::object_list ? parse_yaml_value(value, setting.name) : Json(value));
    }
  }
  return list;
}

Json value_from_flags(const Invocation& call, const Setting& setting) {
  const std::string flag = flag_name(setting.name);
  const std::vector<std::string> values = call.texts(flag);
  if (values.empty()) return nullptr;
  if (setting.type == SettingType::text_map) return map_from_flags(setting, values);
  if (takes_several(setting)) return list_from_flags(setting, values);
  const std::string value = *call.text(flag);
  if (setting.type == SettingType::object) return parse_yaml_value(value, setting.name);
  return setting.local_path ? absolute_path(value) : value;
}

}  // namespace

std::string flag_name(std::string_view setting) {
  std::string name(setting);
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string setting_help(const Setting& setting) {
  std::string help(setting.help);
  std::vector<std::string> choices;
  choices.reserve(setting.choices.size());
  for (const std::string_view choice : setting.choices) {
    choices.push_back(choice.size() == 1 ? in_quotes(choice) : std::string(choice));
  }
  if (!choices.empty()) help += fmt::format(" Takes: {}.", join(choices, ", "));
  if (setting.type == SettingType::integer) {
    help += fmt::format(" From {} to {}.", with_thousands(setting.least), with_thousands(setting.most));
  }
  if (!setting.fallback.empty()) help += fmt::format(" Default: {}.", setting.fallback);
  return help;
}

std::vector<Flag> setting_flags(const Settings& declared) {
  std::vector<Flag> flags;
  for (const Setting& setting : declared) {
    const std::string name = flag_name(setting.name);
    if (!setting.secret) {
      flags.push_back({name, value_name(setting), setting_help(setting), 0, takes_several(setting)});
      continue;
    }
    flags.push_back({name + "-env", "VARIABLE", fmt::format("{} Taken from this environment variable.", setting.help)});
    if (!has_file_setting(declared, setting)) {
      flags.push_back({name + "-file", "FILE", "The same, taken from this file; - is standard input."});
    }
  }
  return flags;
}

Json given_settings(const Invocation& call) {
  const Settings& declared = call.command().settings();
  Json given = Json::object();
  for (const Setting& setting : declared) {
    const Json value = setting.secret ? secret_from_flags(call, declared, setting) : value_from_flags(call, setting);
    if (!value.is_null()) given[std::string(setting.name)] = check_value(setting, value);
  }
  return given;
}

}  // namespace sheaf::cli
