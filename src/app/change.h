#pragma once

#include <string>
#include <vector>

#include "base/finding.h"
#include "base/json_fwd.h"
#include "base/setting.h"

namespace sheaf {

// What saving did, or would do, to one thing.
struct Change {
  enum class Action { created, updated, unchanged, moved, removed };

  std::string kind;  // "connection", "datasource", "folder" and so on.
  std::string name;
  Action action = Action::unchanged;
  std::vector<std::string> settings;  // Those that an update changed.
  Findings findings;
};

const char* action_name(Change::Action action);

void to_json(Json& json, const Change& change);

bool is_empty_text(const Json& value);

// The keys whose values differ between two objects.
std::vector<std::string> differing_keys(const Json& before, const Json& after);

// `current` with an edit. A null takes a setting away. A map gains the entries given and loses those given empty;
// any other value is replaced.
Json edited_settings(Json current, const Json& edit);

// Equality that ignores the order of keys, and takes null, "", [] and {} all for no value.
bool is_same_value(const Json& left, const Json& right);

// The Error `stale_write`, unless `current` still has the values that an editor saw. `expected` has the form of an
// edit, so only the entries given of a map count. `what` reads `the user "anna"`.
void require_expected(const std::string& what, const Json& current, const Json& expected);
[[noreturn]] void fail_stale_write(const std::string& what);

// `name`, or where that ends with a slash, the last part of `old_name` in that folder.
std::string moved_name(const std::string& old_name, const std::string& name);

// A path of this machine, taken from `folder` if it is relative, and from HOME if it starts with ~/.
std::string absolute_path(const std::string& path, const std::string& folder = ".");

}  // namespace sheaf
