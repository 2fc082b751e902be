// The checks that use cases make. What a user may not see fails just as what does not exist, with `unknown_datasource`,
// `unknown_connection` or `unknown_folder`; what they may see and not do fails with `forbidden` or `read_only_token`.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/context.h"
#include "base/finding.h"
#include "store/folders.h"

namespace sheaf {

// Refuses a read-only token.
void require_writable(const Context& context);
// To read what only administrators may.
void require_administrator(const Context& context);
// To change it, which a read-only token may not.
void require_administrator_change(const Context& context);
// On the folder that holds `name`. RUN, EDIT and MANAGE also refuse a read-only token.
void require_capability(const Context& context, Capability capability, const std::string& name);
// The same on the folder itself.
void require_on_folder(const Context& context, Capability capability, std::string_view folder);
// VIEW on some folder.
void require_any_view(const Context& context);
// To create something as `name`, or move it there: the capability, and MANAGE too if its folder has to be made.
void require_place(const Context& context, Capability capability, const std::string& name);

// Those on which the user has some capability, those that lead to them, and the top.
bool can_see_folder(const Context& context, std::string_view folder);
// The connections (CONNECT) or datasources (VIEW) that the user may see, for the catalog's look-ups.
Visible visible_with(const Context& context, Capability capability);

bool can_see(const Context& context, const Datasource& datasource);
bool can_see(const Context& context, const Connection& connection);
std::vector<Datasource> visible_datasources(const Context& context);
std::vector<Connection> visible_connections(const Context& context);

// Use these, not Catalog::datasource() and connection(): short names and suggestions count only what the user may see.
Datasource permitted_datasource(const Context& context, const std::string& name, Capability capability);
Connection permitted_connection(const Context& context, const std::string& name);

// CONNECT on the connection that it reads through, if it has one.
void require_source(const Context& context, const Datasource& datasource);
// To see a file's own cells, which hold the sheets and columns that the table leaves out: that, or for an upload EDIT.
void require_source_cells(const Context& context, const Datasource& datasource);
// CONNECT on the connection of one item of a saved datasource's `destinations`, or of them all.
void require_destination(const Context& context, const Datasource& datasource, const Json& destination);
void require_destinations(const Context& context, const Datasource& datasource);
// All that a refresh takes: RUN and both of the above. Ask before queueing one.
void require_refresh(const Context& context, const Datasource& datasource);
// MANAGE, or CONNECT for its owner.
void require_connection_change(const Context& context, const Connection& connection);
// What a user may do with each thing, as lists and details give it under `can`. It reads the connections once, so make
// one for a whole list.
class Abilities {
 public:
  explicit Abilities(const Context& context);

  // Of "refresh" (and check, schedule), "read_source" (the cells around a finding), "edit" (and move, roll back,
  // delete) and "edit_reading" (the settings that say what is read, and how).
  std::vector<std::string> of(const Datasource& datasource) const;
  // Of "use" (browse, read through), "test", "edit" (and sign in) and "move" (and delete).
  std::vector<std::string> of(const Connection& connection) const;

  bool can_refresh(const Datasource& datasource) const;

 private:
  bool can_read_source(const Datasource& datasource) const;

  const Context& context_;
  std::set<std::string> usable_;  // The IDs of the connections on whose folders the user has CONNECT.
};

}  // namespace sheaf
