// Folders, and the grants on them. A folder is given by its whole path; "" or "/" is the top.
#pragma once

#include <string>
#include <vector>

#include "app/change.h"
#include "app/context.h"

namespace sheaf {

struct FolderState {
  std::string name;                      // Empty for the top.
  std::vector<Capability> capabilities;  // The user's, with those that they include.
};

// The top, those on which the user has a capability, and those that lead to them; in the order of their names.
std::vector<FolderState> list_folders(const Context& context);

// These take MANAGE on the folder above. Missing folders on the way are made too.
Change add_folder(const Context& context, const std::string& name);
// With all that it holds, and its grants. `new_name` is as for moved_name().
Change move_folder(const Context& context, const std::string& name, const std::string& new_name);
// With its grants and empty subfolders. Refused while it holds a connection or a datasource.
Change delete_folder(const Context& context, const std::string& name);

// Those on the folders that the user manages.
std::vector<Grant> list_grants(const Context& context);
// These take MANAGE on the folder. `given` needs no ID. Granting again changes nothing.
Grant add_grant(const Context& context, const Grant& given);
// By `id`, or if that is empty by the other fields.
Grant delete_grant(const Context& context, const Grant& given);

// For whoever manages some folder: {users, groups}, the names that a grant can be given to.
Json list_grantees(const Context& context);

void to_json(Json& json, const FolderState& folder);
void to_json(Json& json, const Grant& grant);

}  // namespace sheaf
