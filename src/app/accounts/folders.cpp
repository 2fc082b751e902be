#include "app/accounts/folders.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/audit.h"
#include "app/permissions.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "store/accounts/accounts.h"

namespace sheaf {
namespace {

Folder visible_folder(const Context& context, const std::string& name) {
  const std::string path = checked_folder_name(name);
  auto folder = Folders(context.catalog().database()).find(path);
  if (folder && can_see_folder(context, path)) return std::move(*folder);
  std::vector<std::string> names;
  for (FolderState& state : list_folders(context)) names.push_back(std::move(state.name));
  fail("unknown_folder", fmt::format("there is no folder {}.", in_quotes(path)),
       suggestion(path, names) + "Check the name.", {}, {action_fix("List the folders", "folder list")});
}

// A manager arranges what lies below their folder, and not that folder itself.
Folder managed_subfolder(const Context& context, const std::string& name) {
  Folder folder = visible_folder(context, name);
  if (folder.name.empty()) fail_usage("bad_name", "the top folder cannot be moved or removed.", "Name one below it.");
  require_capability(context, Capability::manage, folder.name);
  return folder;
}

struct WholeGrant {
  Grant grant;  // With its names as the catalog spells them, and its ID if it has been given.
  std::string folder_id;
  std::string holder_id;
};

WholeGrant look_up_grant(const Context& context, const Grant& given) {
  const Folder folder = visible_folder(context, given.folder);
  require_on_folder(context, Capability::manage, folder.name);
  if (given.user.empty() == given.group.empty()) {
    fail_usage("bad_usage", "a grant is for one user or for one group.", "Name one of the two.");
  }
  Database& database = context.catalog().database();
  WholeGrant whole{{.folder = folder.name, .capability = given.capability}, folder.id};
  if (given.group.empty()) {
    const User user = Accounts(database).user(given.user);
    whole.grant.user = user.name;
    whole.holder_id = user.id;
  } else {
    const Group group = Grants(database).group(given.group);
    whole.grant.group = group.name;
    whole.holder_id = group.id;
  }
  for (const Grant& held : Grants(database).all()) {
    if (held.folder == folder.name && held.capability == given.capability && held.user == whole.grant.user &&
        held.group == whole.grant.group) {
      whole.grant.id = held.id;
    }
  }
  return whole;
}

void audit_grant(const Context& context, const std::string& action, const Grant& grant) {
  audit(context, action, grant.folder.empty() ? "/" : grant.folder,
        fmt::format("{} for {} {}", capability_name(grant.capability), grant.user.empty() ? "group" : "user",
                    grant.user + grant.group));
}

}  // namespace

std::vector<FolderState> list_folders(const Context& context) {
  using enum Capability;
  std::vector<FolderState> states;
  for (Folder& folder : Folders(context.catalog().database()).all()) {
    if (!can_see_folder(context, folder.name)) continue;
    FolderState state{std::move(folder.name)};
    for (const Capability capability : {view, run, edit, connect, manage}) {
      const bool is_usable = !context.user().read_only || capability == view || capability == connect;
      if (is_usable && context.has(capability, state.name)) state.capabilities.push_back(capability);
    }
    states.push_back(std::move(state));
  }
  return states;
}

Change add_folder(const Context& context, const std::string& name) {
  auto transaction = context.catalog().begin();
  require_capability(context, Capability::manage, name);
  Folders folders(context.catalog().database());
  const std::string path = checked_name(name);
  const bool is_new = !folders.find(path);
  folders.make(path);
  Change change{"folder", folders.find(path)->name, is_new ? Change::Action::created : Change::Action::unchanged};
  audit(context, change);
  transaction.commit();
  return change;
}

Change move_folder(const Context& context, const std::string& name, const std::string& new_name) {
  auto transaction = context.catalog().begin();
  const Folder folder = managed_subfolder(context, name);
  const std::string path = moved_name(folder.name, new_name);
  require_capability(context, Capability::manage, path);
  Folders folders(context.catalog().database());
  folders.move(folder, path);
  Change change{"folder", folders.find(path)->name, Change::Action::moved};
  audit(context, "folder.move", change.name, "from " + folder.name);
  transaction.commit();
  return change;
}

Change delete_folder(const Context& context, const std::string& name) {
  auto transaction = context.catalog().begin();
  const Folder folder = managed_subfolder(context, name);
  Folders(context.catalog().database()).remove(folder);
  Change change{"folder", folder.name, Change::Action::removed};
  audit(context, change);
  transaction.commit();
  return change;
}

std::vector<Grant> list_grants(const Context& context) {
  std::vector<Grant> grants = Grants(context.catalog().database()).all();
  std::erase_if(grants, [&](const Grant& grant) { return !context.has(Capability::manage, grant.folder); });
  return grants;
}

Grant add_grant(const Context& context, const Grant& given) {
  auto transaction = context.catalog().begin();
  auto [grant, folder_id, holder_id] = look_up_grant(context, given);
  if (!grant.id.empty()) return grant;
  grant.id = Grants(context.catalog().database()).add(folder_id, grant.capability, holder_id);
  audit_grant(context, "grant.create", grant);
  transaction.commit();
  return grant;
}

Grant delete_grant(const Context& context, const Grant& given) {
  require_writable(context);
  auto transaction = context.catalog().begin();
  const std::string id = given.id.empty() ? look_up_grant(context, given).grant.id : given.id;
  const std::vector<Grant> grants = list_grants(context);
  const auto grant = std::ranges::find(grants, id, &Grant::id);
  if (grant == grants.end()) {
    fail("unknown_grant", "there is no such grant.", "A right may also come from a folder above, or from a group.", {},
         {action_fix("List the grants", "grant list")});
  }
  Grants(context.catalog().database()).remove(id);
  audit_grant(context, "grant.delete", *grant);
  transaction.commit();
  return *grant;
}

Json list_grantees(const Context& context) {
  if (!std::ranges::contains(context.grants(), Capability::manage, &Grant::capability)) require_administrator(context);
  Json names = {{"users", Json::array()}, {"groups", Json::array()}};
  for (const User& user : Accounts(context.catalog().database()).users()) names["users"].push_back(user.name);
  for (const Group& group : Grants(context.catalog().database()).groups()) names["groups"].push_back(group.name);
  return names;
}

void to_json(Json& json, const FolderState& folder) {
  json = {{"name", folder.name}, {"capabilities", Json::array()}};
  for (const Capability capability : folder.capabilities) json["capabilities"].push_back(capability_name(capability));
}

void to_json(Json& json, const Grant& grant) {
  json = {{"id", grant.id},
          {"folder", grant.folder},
          {"capability", capability_name(grant.capability)},
          {"user", grant.user.empty() ? Json() : Json(grant.user)},
          {"group", grant.group.empty() ? Json() : Json(grant.group)}};
}

}  // namespace sheaf
