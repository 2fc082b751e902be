#include <fmt/format.h>

#include <algorithm>

#include "app/audit.h"
#include "app/datasources/authors.h"
#include "app/datasources/datasources.h"
#include "app/flows/flows.h"
#include "app/permissions.h"
#include "base/error.h"
#include "base/text.h"
#include "store/disk_reserve.h"
#include "store/snapshots.h"

namespace sheaf {
namespace {

// Call it after refuse_if_read_by_flows(): any reader that is left has a contract that names the datasource.
void refuse_if_read_by_contracts(const Context& context, const Datasource& datasource) {
  std::vector<std::string> owners;
  std::int64_t hidden = 0;
  for (const Datasource& owner : context.catalog().datasources()) {
    if (owner.id == datasource.id || !std::ranges::contains(owner.definition.input_ids(), datasource.id)) continue;
    if (can_see(context, owner)) {
      owners.push_back(in_quotes(owner.name));
    } else {
      ++hidden;
    }
  }
  if (hidden > 0) owners.push_back(count_of(hidden, "datasource") + " that you may not view");
  if (owners.empty()) return;
  fail("datasource_in_use",
       fmt::format("{} is read by the contract of {}.", in_quotes(datasource.name), list_some(owners, owners.size())),
       "Remove the rules that name it first.");
}

}  // namespace

void require_unused(const Context& context, const Datasource& datasource) {
  refuse_if_read_by_flows(context, datasource);
  refuse_if_read_by_contracts(context, datasource);
}

Change delete_datasource(const Context& context, const std::string& name) {
  const Datasource datasource = permitted_datasource(context, name, Capability::edit);
  const ReserveLoan room(context.home());
  remove_datasource(context.home(), datasource, [&] {
    require_unused(context, datasource);
    audit_objects(context, "datasource.delete", {{datasource.id, datasource.name}});
  });
  return {"datasource", datasource.name, Change::Action::removed};
}

}  // namespace sheaf
