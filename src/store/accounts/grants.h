// Groups, and the capabilities that they and users have on folders.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/database/database.h"

namespace sheaf {

enum class Capability { view, run, edit, connect, manage };

// "VIEW"
const char* capability_name(Capability capability);
// In any letter case. Anything else is a usage error.
Capability parse_capability(std::string_view name);

struct Group {
  std::string id;
  std::string name;
  std::vector<std::string> members;     // Names of users. Read from the catalog.
  std::vector<std::string> sso_groups;  // Whoever signs on with one of these groups or roles is a member.
};

struct Grant {
  std::string id;
  std::string folder;  // Its path; empty for the top.
  Capability capability = Capability::view;
  std::string user;  // One of these two names is empty.
  std::string group;
};

class Grants {
 public:
  explicit Grants(Database& database) : database_(database) {}

  std::vector<Group> groups();
  // Otherwise an Error suggests a name.
  Group group(const std::string& name);
  // A name that is taken is an Error.
  Group add_group(const std::string& name);
  // With its grants.
  void remove_group(const Group& group);
  // A member who stays keeps the way in which they joined.
  void set_members(const Group& group, const std::vector<std::string>& user_ids);
  // If one is taken away, all who joined by single sign-on leave, until their next sign-on shows that they belong.
  void set_sso_groups(const Group& group, const std::vector<std::string>& sso_groups);
  // Makes the user a member by single sign-on of just these groups. Memberships that were given by hand stay.
  void set_sso_memberships(const std::string& user_id, const std::vector<std::string>& group_ids);

  // In the order of their folders.
  std::vector<Grant> all();
  // Their own, and those of their groups.
  std::vector<Grant> of_user(const std::string& user_id);
  // `holder_id` is a user's or a group's. Gives the grant's ID.
  std::string add(const std::string& folder_id, Capability capability, const std::string& holder_id);
  void remove(const std::string& id);

 private:
  Database& database_;
};

}  // namespace sheaf
