#include "base/setting.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

namespace sheaf {
namespace {

std::string scalar_text(const Setting& setting, const Json& given) {
  if (given.is_string()) return given.get<std::string>();
  if (given.is_number() || given.is_boolean()) return given.dump();
  fail_setting(setting.name, "has a list, a map or nothing where one value belongs.",
               "Write the value itself. In YAML, put quotes around one that starts with [ or {.");
}

std::string checked_text(const Setting& setting, const Json& given) {
  std::string text = scalar_text(setting, given);
  if (setting.choices.empty()) return text;
  const std::vector<std::string> choices(setting.choices.begin(), setting.choices.end());
  for (const std::string& choice : choices) {
    if (equals_ascii_case(choice, text)) return choice;
  }
  fail_setting(setting.name, fmt::format("cannot be {}.", in_quotes(text)),
               fmt::format("{}It takes {}.", suggestion(text, choices), list_quoted(choices)));
}

std::int64_t checked_integer(const Setting& setting, const std::string& text) {
  const auto number = parse_integer(trim(text));
  if (number && *number >= setting.least && *number <= setting.most) return *number;
  fail_setting(setting.name, fmt::format("cannot be {}.", in_quotes(text)),
               fmt::format("Give a whole number from {} to {}.", setting.least, setting.most));
}

bool checked_boolean(const Setting& setting, const std::string& text) {
  const std::string word = ascii_lower(text);
  if (word == "true" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "no" || word == "0") return false;
  fail_setting(setting.name, fmt::format("cannot be {}.", in_quotes(text)), "Give true or false.");
}

Json checked_list(const Setting& setting, const Json& given) {
  Json list = Json::array();
  for (const Json& item : given.is_array() ? given : Json::array({given})) {
    list.push_back(setting.type == SettingType::object_list ? item : Json(checked_text(setting, item)));
  }
  return list;
}

Json checked_map(const Setting& setting, const Json& given) {
  if (!given.is_object()) fail_setting(setting.name, "is not a map.", "Write it as {name: value, ...}.");
  Json map = Json::object();
  for (const auto& [key, value] : given.items()) {
    map[key] = setting.type == SettingType::object ? value : Json(checked_text(setting, value));
  }
  return map;
}

}  // namespace

const Setting* find_setting(const Settings& declared, std::string_view name) {
  const auto found = std::ranges::find(declared, name, &Setting::name);
  return found == declared.end() ? nullptr : &*found;
}

const Setting& require_setting(const Settings& declared, std::string_view name) {
  if (const Setting* setting = find_setting(declared, name)) return *setting;
  std::vector<std::string> names;
  names.reserve(declared.size());
  for (const Setting& setting : declared) names.emplace_back(setting.name);
  const std::string nearest = suggestion(name, names);
  fail_usage("unknown_setting", fmt::format("there is no setting {} here.", in_quotes(name)),
             nearest.empty() ? fmt::format("The settings are {}.", join(names, ", ")) : std::string(trim(nearest)));
}

Json check_value(const Setting& setting, const Json& given) {
  switch (setting.type) {
    case SettingType::text:
    case SettingType::choice: return checked_text(setting, given);
    case SettingType::integer: return checked_integer(setting, scalar_text(setting, given));
    case SettingType::boolean: return checked_boolean(setting, scalar_text(setting, given));
    case SettingType::object:
    case SettingType::text_map: return checked_map(setting, given);
    default: return checked_list(setting, given);
  }
}

Json check_settings(const Settings& declared, const Json& given) {
  for (const auto& [key, value] : given.items()) require_setting(declared, key);
  Json checked = Json::object();
  for (const Setting& setting : declared) {
    const std::string name(setting.name);
    if (given.contains(name) && !given[name].is_null()) {
      checked[name] = check_value(setting, given[name]);
    } else if (setting.required) {
      fail_usage("missing_setting", fmt::format("the setting {} is missing.", name), std::string(setting.help));
    }
  }
  return checked;
}

void fail_setting(std::string_view name, const std::string& problem, std::string remedy) {
  fail_usage("bad_setting", fmt::format("the setting {} {}", name, problem), std::move(remedy));
}

}  // namespace sheaf
