#include "app/accounts/users.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/accounts/folders.h"
#include "app/accounts/passwords.h"
#include "app/audit.h"
#include "app/permissions.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

namespace sheaf {
namespace {

// Asked after the change, before it is committed.
void require_an_administrator_left(const Context& context, Accounts& accounts) {
  const auto can_administer = [](const User& user) { return user.administrator && !user.disabled; };
  if (context.is_command_line() || std::ranges::any_of(accounts.users(), can_administer)) return;
  fail("last_administrator", "this would leave no administrator.", "Make another user an administrator first.");
}

void save_members(const Context& context, const Group& group, const GroupEdit& edit) {
  Accounts accounts(context.catalog().database());
  std::set<std::string> ids;
  for (const std::string& name : edit.members.value_or(group.members)) ids.insert(accounts.user(name).id);
  for (const std::string& name : edit.add) ids.insert(accounts.user(name).id);
  for (const std::string& name : edit.remove) ids.erase(accounts.user(name).id);
  Grants grants(context.catalog().database());
  grants.set_members(group, {ids.begin(), ids.end()});
  if (!edit.sso_groups) return;
  std::vector<std::string> sso_groups;
  for (const std::string& name : *edit.sso_groups) {
    if (!trim(name).empty()) sso_groups.emplace_back(trim(name));
  }
  grants.set_sso_groups(group, sso_groups);
}

// "+anna, -luca"
std::string member_changes(const std::vector<std::string>& before, const std::vector<std::string>& after) {
  std::vector<std::string> changes;
  for (const std::string& name : after) {
    if (!std::ranges::contains(before, name)) changes.push_back("+" + name);
  }
  for (const std::string& name : before) {
    if (!std::ranges::contains(after, name)) changes.push_back("-" + name);
  }
  return join(changes, ", ");
}

std::string group_changes(const Group& before, const Group& after) {
  const std::string members = member_changes(before.members, after.members);
  const std::string mapped = member_changes(before.sso_groups, after.sso_groups);
  return mapped.empty() ? members : fmt::format("{}{}single sign-on: {}", members, members.empty() ? "" : "; ", mapped);
}

}  // namespace

std::vector<User> list_users(const Context& context) {
  require_administrator(context);
  return Accounts(context.catalog().database()).users();
}

User show_user(const Context& context, const std::string& name) {
  require_administrator(context);
  return Accounts(context.catalog().database()).user(name);
}

User add_user(const Context& context, const NewUser& given) {
  require_administrator_change(context);
  const std::string hash = given.password ? hash_new_password(*given.password) : "";
  auto transaction = context.catalog().begin();
  Accounts accounts(context.catalog().database());
  User user{.name = given.name, .administrator = given.administrator, .created_at = context.home().clock().now()};
  accounts.save_user(user);
  accounts.save_password_hash(user, hash);
  audit(context, "user.create", user.name, user.administrator ? "administrator" : "");
  transaction.commit();
  return user;
}

User edit_user(const Context& context, const std::string& name, const UserEdit& edit) {
  require_administrator_change(context);
  auto transaction = context.catalog().begin();
  Accounts accounts(context.catalog().database());
  const User before = accounts.user(name);
  require_expected("the user " + in_quotes(before.name), before, edit.expected);
  User user = before;
  user.name = edit.name.value_or(user.name);
  user.administrator = edit.administrator.value_or(user.administrator);
  user.disabled = edit.disabled.value_or(user.disabled);
  accounts.save_user(user);
  require_an_administrator_left(context, accounts);
  if (user.disabled) accounts.remove_credentials(Credential::Kind::session, user.id);

  std::vector<std::string> changes;
  if (user.name != before.name) changes.push_back("was " + before.name);
  if (user.administrator != before.administrator)
    changes.emplace_back(user.administrator ? "administrator" : "no longer administrator");
  if (user.disabled != before.disabled) changes.emplace_back(user.disabled ? "disabled" : "enabled");
  if (!changes.empty()) audit(context, "user.update", user.name, join(changes, ", "));
  transaction.commit();
  return user;
}

User delete_user(const Context& context, const std::string& name) {
  require_administrator_change(context);
  auto transaction = context.catalog().begin();
  Accounts accounts(context.catalog().database());
  User user = accounts.user(name);
  accounts.remove_user(user);
  require_an_administrator_left(context, accounts);
  audit_objects(context, "user.delete", {{user.id, user.name}});
  transaction.commit();
  return user;
}

User reset_password(const Context& context, const std::string& name, const std::string& password) {
  require_administrator_change(context);
  const std::string hash = hash_new_password(password);
  auto transaction = context.catalog().begin();
  Accounts accounts(context.catalog().database());
  User user = accounts.user(name);
  accounts.save_password_hash(user, hash);
  accounts.remove_credentials(Credential::Kind::session, user.id, context.user().credential_id);
  accounts.forget_attempts(user.name);
  audit(context, "user.password", user.name, "reset");
  transaction.commit();
  return user;
}

Json describe_self(const Context& context) {
  const Actor& actor = context.user();
  Database& database = context.catalog().database();
  const User user = Accounts(database).user_by_id(actor.id).value_or(User());
  return {{"name", actor.name},
          {"administrator", actor.administrator},
          {"read_only", actor.read_only},
          {"groups", user.groups},
          {"sso", user.sso},
          {"grants", Grants(database).of_user(actor.id)}};
}

std::vector<Group> list_groups(const Context& context) {
  require_administrator(context);
  return Grants(context.catalog().database()).groups();
}

Group show_group(const Context& context, const std::string& name) {
  require_administrator(context);
  return Grants(context.catalog().database()).group(name);
}

Group add_group(const Context& context, const std::string& name, const GroupEdit& content) {
  require_administrator_change(context);
  auto transaction = context.catalog().begin();
  Grants grants(context.catalog().database());
  save_members(context, grants.add_group(name), content);
  Group group = grants.group(name);
  audit(context, "group.create", group.name, group_changes({}, group));
  transaction.commit();
  return group;
}

Group edit_group(const Context& context, const std::string& name, const GroupEdit& edit) {
  require_administrator_change(context);
  auto transaction = context.catalog().begin();
  Grants grants(context.catalog().database());
  const Group before = grants.group(name);
  if (edit.expected && !member_changes(*edit.expected, before.members).empty()) {
    fail_stale_write("the members of " + in_quotes(before.name));
  }
  save_members(context, before, edit);
  Group group = grants.group(name);
  if (const std::string changes = group_changes(before, group); !changes.empty()) {
    audit(context, "group.update", group.name, changes);
  }
  transaction.commit();
  return group;
}

Group delete_group(const Context& context, const std::string& name) {
  require_administrator_change(context);
  auto transaction = context.catalog().begin();
  Grants grants(context.catalog().database());
  Group group = grants.group(name);
  grants.remove_group(group);
  audit(context, "group.delete", group.name);
  transaction.commit();
  return group;
}

void to_json(Json& json, const User& user) {
  json = {{"name", user.name},         {"administrator", user.administrator},
          {"disabled", user.disabled}, {"groups", user.groups},
          {"sso", user.sso},           {"created_at", format_utc_timestamp(user.created_at)}};
}

void to_json(Json& json, const Group& group) {
  json = {{"name", group.name}, {"members", group.members}, {"sso_groups", group.sso_groups}};
}

}  // namespace sheaf
