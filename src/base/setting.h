// A setting is declared once. The declaration gives the YAML and JSON key, the flag, the checks and the help.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.h"

namespace sheaf {

enum class SettingType {
  text,
  integer,
  boolean,
  choice,       // One of `choices`, in any letter case.
  text_list,    // A repeatable flag. A single text counts as a list of one.
  name_list,    // The same, and a flag's value may also hold several names between commas.
  text_map,     // As a flag, `--name key=value`, repeatable.
  object_list,  // As a flag, one item in YAML, repeatable. Its owner checks the items.
  object,       // A map whose values may be maps or lists; as a flag, in YAML. Its owner checks the keys.
};

struct Setting;

// What a datasource's source must be or do for a setting to apply to it.
enum class Needs {
  nothing,
  cells,       // It reads sheets or CSV text.
  file,        // Those come from a file.
  file_list,   // It looks for its files, and can find many.
  connection,  // It reads through a connection.
  polling,     // A refresh can find something new without anyone having sent it.
};

// What a change of a datasource's setting affects. Each includes those after it.
enum class Affects {
  rows,        // The rows or columns that a file gives, so files are read again.
  reading,     // What is read, or how it is merged. It takes the right to read the source.
  publishing,  // Whether and where a version is published. A run under way is discarded.
  nothing,
};

// Holds when another setting of the same form has this value, or has none and this is its default. Empty always holds.
struct SettingValue {
  std::string_view setting;
  std::string_view value;
};

// Where a form puts a setting.
enum class InForm {
  folded,  // Under "More settings", unless it is required or already set.
  always,
  apart,  // Not in the form: it has a screen of its own, or Sheaf sets it.
};

// What a form offers to pick a setting's value from.
enum class Picks { nothing, columns, connections, datasources, places, sheets, tabs };

// How the web app shows a setting. The defaults suit most.
struct FormField {
  struct Option {
    std::string_view value;
    std::string_view label;
  };

  InForm shown = InForm::folded;
  std::string_view label;  // By default the name, in words.
  std::string_view help;   // In place of the setting's own, where that speaks of the command line.
  bool multiline = false;
  Picks picks = Picks::nothing;
  std::vector<Option> options;  // Words for a choice's values, or usual values of a text.
  SettingValue only_with;
  // For a value that Sheaf takes from the JSON text in another setting: that setting, and the member.
  SettingValue taken_from;
  std::vector<Setting> (*items)() = nullptr;  // For an object_list, the settings of one item.
};

struct Setting {
  std::string_view name;
  SettingType type = SettingType::text;
  std::string_view help;
  std::string_view fallback;              // The default, as help and the manual show it.
  std::vector<std::string_view> choices;  // For a choice; for a list, what its items may be.
  std::int64_t least = 0;                 // For an integer.
  std::int64_t most = 0;
  bool required = false;
  bool secret = false;         // Stored encrypted, never shown, never taken from a flag's value.
  bool guards_secret = false;  // Changing it changes where a secret goes or what it reaches, so that is asked again.
  bool local_path = false;     // Names a file or folder of this machine, relative to the YAML file or current folder.
  bool source = false;         // Part of a datasource's source, which only --repoint changes.
  bool whole_table = false;    // A reading setting that cannot differ between files, so not one for `overrides`.
  Needs needs = Needs::cells;
  Affects affects = Affects::rows;
  FormField form;
};

using Settings = std::vector<Setting>;

const Setting* find_setting(const Settings& declared, std::string_view name);

// The declaration of `name`; an unknown one is a usage error that suggests the nearest.
const Setting& require_setting(const Settings& declared, std::string_view name);

// `given` in the setting's own JSON type. Text is accepted for numbers and booleans, as flags and YAML bring it.
Json check_value(const Setting& setting, const Json& given);

// Checks every key of an object, and that the required ones are there. Nulls are left out; defaults are not added.
// The keys of the result are in the order of their declarations.
Json check_settings(const Settings& declared, const Json& given);

// A usage error about one setting's value. `problem` follows the setting's name.
[[noreturn]] void fail_setting(std::string_view name, const std::string& problem, std::string remedy);

}  // namespace sheaf
