// Users and groups. These are for administrators, unless they say otherwise.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/context.h"
#include "store/accounts/accounts.h"

namespace sheaf {

struct NewUser {
  std::string name;
  std::optional<std::string> password;  // Without one, they can only use tokens.
  bool administrator = false;
};

struct UserEdit {
  std::optional<std::string> name;
  std::optional<bool> administrator;
  std::optional<bool> disabled;
  Json expected = Json::object();  // As for require_expected().
};

std::vector<User> list_users(const Context& context);
User show_user(const Context& context, const std::string& name);
User add_user(const Context& context, const NewUser& given);
// Only the command line can take away the last administrator.
User edit_user(const Context& context, const std::string& name, const UserEdit& edit);
User delete_user(const Context& context, const std::string& name);
// Ends the user's sessions, and lifts a bar on their signing in.
User reset_password(const Context& context, const std::string& name, const std::string& password);

// For anyone: {name, administrator, read_only, groups, sso, grants}.
Json describe_self(const Context& context);

std::vector<Group> list_groups(const Context& context);
Group show_group(const Context& context, const std::string& name);

struct GroupEdit {
  std::optional<std::vector<std::string>> members;  // Replaces them all, before the other two apply.
  std::vector<std::string> add;
  std::vector<std::string> remove;
  std::optional<std::vector<std::string>> expected;    // The members that the editor saw, in any order.
  std::optional<std::vector<std::string>> sso_groups;  // Replaces them all.
};

Group add_group(const Context& context, const std::string& name, const GroupEdit& content);
Group edit_group(const Context& context, const std::string& name, const GroupEdit& edit);
Group delete_group(const Context& context, const std::string& name);

void to_json(Json& json, const User& user);
void to_json(Json& json, const Group& group);

}  // namespace sheaf
