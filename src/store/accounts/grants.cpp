#include "store/accounts/grants.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "store/accounts/accounts.h"
#include "store/catalog.h"
#include "store/folders.h"

namespace sheaf {
namespace {

constexpr std::array kCapabilityNames = {"VIEW", "RUN", "EDIT", "CONNECT", "MANAGE"};

std::vector<Grant> select_grants(Database& database, std::string_view condition,
                                 std::initializer_list<SqlArgument> arguments = {}) {
  std::vector<Grant> grants;
  for (const SqlRow& row : database.run(
           fmt::format("SELECT grants.id, prefix, capability, users.name, user_groups.name FROM grants "
                       "JOIN folder_paths ON folder_paths.id = folder_id LEFT JOIN users ON users.id = holder_id "
                       "LEFT JOIN user_groups ON user_groups.id = holder_id WHERE {} "
                       "ORDER BY LOWER(prefix), COALESCE(users.name_key, user_groups.name_key), capability",
                       condition),
           arguments)) {
    grants.push_back(
        {row.text(0), std::string(folder_of(row.text(1))), parse_capability(row.text(2)), row.text(3), row.text(4)});
  }
  return grants;
}

}  // namespace

const char* capability_name(Capability capability) { return kCapabilityNames.at(static_cast<std::size_t>(capability)); }

Capability parse_capability(std::string_view name) {
  for (std::size_t index = 0; index < kCapabilityNames.size(); ++index) {
    if (equals_ascii_case(name, kCapabilityNames.at(index))) return static_cast<Capability>(index);
  }
  const std::vector<std::string> names(kCapabilityNames.begin(), kCapabilityNames.end());
  fail_usage("unknown_capability", fmt::format("there is no capability {}.", in_quotes(name)),
             fmt::format("{}They are {}.", suggestion(name, names), list_some(names, names.size())));
}

std::vector<Group> Grants::groups() {
  std::vector<Group> all;
  for (const SqlRow& row :
       database_.run("SELECT user_groups.id, user_groups.name, users.name, sso_groups FROM user_groups "
                     "LEFT JOIN memberships ON group_id = user_groups.id LEFT JOIN users ON users.id = user_id "
                     "ORDER BY user_groups.name_key, users.name_key")) {
    if (all.empty() || all.back().id != row.text(0)) {
      all.push_back({row.text(0), row.text(1), {}, Json::parse(row.text(3))});
    }
    if (!row.text(2).empty()) all.back().members.push_back(row.text(2));
  }
  return all;
}

Group Grants::group(const std::string& name) {
  std::vector<std::string> names;
  for (Group& one : groups()) {
    if (fold_case(one.name) == fold_case(trim(name))) return std::move(one);
    names.push_back(one.name);
  }
  fail("unknown_group", fmt::format("there is no group {}.", in_quotes(name)),
       suggestion(name, names) + "Check the name.", {}, {action_fix("List the groups", "group list")});
}

Group Grants::add_group(const std::string& name) {
  Group added{new_id(), checked_account_name(name)};
  if (!database_.gives_row("INSERT INTO user_groups (id, name, name_key) VALUES ($1, $2, $3) "
                           "ON CONFLICT (name_key) DO NOTHING RETURNING id",
                           {added.id, added.name, fold_case(added.name)})) {
    fail("name_taken", fmt::format("there is already a group {}.", in_quotes(added.name)), "Choose another name.");
  }
  return added;
}

void Grants::remove_group(const Group& group) {
  Transaction transaction(database_);
  database_.run("DELETE FROM grants WHERE holder_id = $1", {group.id});
  database_.run("DELETE FROM user_groups WHERE id = $1", {group.id});
  transaction.commit();
}

void Grants::set_members(const Group& group, const std::vector<std::string>& user_ids) {
  Transaction transaction(database_);
  for (const SqlRow& row : database_.run("SELECT user_id FROM memberships WHERE group_id = $1", {group.id})) {
    if (std::ranges::contains(user_ids, row.text(0))) continue;
    database_.run("DELETE FROM memberships WHERE user_id = $1 AND group_id = $2", {row.text(0), group.id});
  }
  for (const std::string& id : user_ids) {
    database_.run("INSERT INTO memberships VALUES ($1, $2, 0) ON CONFLICT DO NOTHING", {id, group.id});
  }
  transaction.commit();
}

void Grants::set_sso_groups(const Group& group, const std::vector<std::string>& sso_groups) {
  Transaction transaction(database_);
  database_.run("UPDATE user_groups SET sso_groups = $2 WHERE id = $1", {group.id, json_line(sso_groups)});
  const auto stays = [&](const std::string& old) { return std::ranges::contains(sso_groups, old); };
  if (!std::ranges::all_of(group.sso_groups, stays)) {
    database_.run("DELETE FROM memberships WHERE group_id = $1 AND from_sso = 1", {group.id});
  }
  transaction.commit();
}

void Grants::set_sso_memberships(const std::string& user_id, const std::vector<std::string>& group_ids) {
  Transaction transaction(database_);
  database_.run("DELETE FROM memberships WHERE user_id = $1 AND from_sso = 1", {user_id});
  for (const std::string& id : group_ids) {
    database_.run("INSERT INTO memberships VALUES ($1, $2, 1) ON CONFLICT DO NOTHING", {user_id, id});
  }
  transaction.commit();
}

std::vector<Grant> Grants::all() { return select_grants(database_, "1 = 1"); }

std::vector<Grant> Grants::of_user(const std::string& user_id) {
  return select_grants(
      database_, "holder_id = $1 OR holder_id IN (SELECT group_id FROM memberships WHERE user_id = $1)", {user_id});
}

std::string Grants::add(const std::string& folder_id, Capability capability, const std::string& holder_id) {
  std::string id = new_id();
  database_.run("INSERT INTO grants VALUES ($1, $2, $3, $4)", {id, holder_id, folder_id, capability_name(capability)});
  return id;
}

void Grants::remove(const std::string& id) { database_.run("DELETE FROM grants WHERE id = $1", {id}); }

}  // namespace sheaf
