#include "app/change.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/environment.h"
#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "store/catalog.h"

namespace sheaf {

const char* action_name(Change::Action action) {
  constexpr const char* kNames[] = {"created", "updated", "unchanged", "moved", "removed"};
  return kNames[static_cast<int>(action)];
}

void to_json(Json& json, const Change& change) {
  json = {{change.kind, change.name},
          {"status", action_name(change.action)},
          {"changed", change.settings},
          {"findings", change.findings}};
}

bool is_empty_text(const Json& value) { return value.is_string() && value.get_ref<const std::string&>().empty(); }

std::vector<std::string> differing_keys(const Json& before, const Json& after) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : after.items()) {
    if (!before.contains(key) || before[key] != value) keys.push_back(key);
  }
  for (const auto& [key, value] : before.items()) {
    if (!after.contains(key)) keys.push_back(key);
  }
  return keys;
}

Json edited_settings(Json current, const Json& edit) {
  for (const auto& [name, value] : edit.items()) {
    Json& setting = current[name];
    if (value.is_object()) {
      if (!setting.is_object()) setting = Json::object();
      for (const auto& [key, entry] : value.items()) {
        setting[key] = entry;
        if (is_empty_text(entry)) setting.erase(key);
      }
    } else {
      setting = value;
    }
    if (setting.empty()) current.erase(name);
  }
  return current;
}

bool is_same_value(const Json& left, const Json& right) {
  if (left.is_array() && right.is_array()) return std::ranges::equal(left, right, is_same_value);
  if (left.is_object() && right.is_object()) {
    return std::ranges::all_of(differing_keys(left, right), [&](const std::string& key) {
      return is_same_value(left.value(key, Json()), right.value(key, Json()));
    });
  }
  const auto is_blank = [](const Json& value) { return value.empty() || is_empty_text(value); };
  return left == right || (is_blank(left) && is_blank(right));
}

void require_expected(const std::string& what, const Json& current, const Json& expected) {
  const Json seen = edited_settings(current, expected);
  std::vector<std::string> stale = differing_keys(current, seen);
  std::erase_if(stale, [&](const std::string& key) {
    return is_same_value(current.value(key, Json()), seen.value(key, Json()));
  });
  if (!stale.empty()) fail_stale_write(fmt::format("{} of {}", list_quoted(stale), what));
}

void fail_stale_write(const std::string& what) {
  fail("stale_write", fmt::format("someone else has changed {} meanwhile, so your change was not saved.", what),
       "Load it again to see their change, then make yours.");
}

std::string moved_name(const std::string& old_name, const std::string& name) {
  const std::string last(file_name(old_name));
  return checked_name(name == "/" ? last : name.ends_with('/') ? name + last : name);
}

std::string absolute_path(const std::string& path, const std::string& folder) {
  if (path.empty()) return path;
  const auto home = environment_text("HOME");
  const std::filesystem::path given = home && path.starts_with("~/") ? *home + path.substr(1) : path;
  // Not lexically_normal(): after a link, `..` is not the folder before it.
  std::error_code unreadable;
  const auto whole = std::filesystem::absolute(folder / given);
  const auto parent = std::filesystem::weakly_canonical(whole.parent_path(), unreadable);
  std::string result = unreadable ? whole : (parent / whole.filename()).lexically_normal();
  if (result.size() > 1 && result.ends_with('/')) result.pop_back();
  return result;
}

}  // namespace sheaf
