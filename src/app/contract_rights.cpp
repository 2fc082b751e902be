#include "app/contract_rights.h"

#include "app/permissions.h"
#include "base/error.h"
#include "refresh/contract/declare.h"

namespace sheaf {

Json with_bound_contract(const Context& context, const std::string& name, Json given,
                         const std::optional<Datasource>& existing) {
  if (!given.is_object() || given.value("contract", Json()).is_null()) return given;
  const Datasource owner = existing.value_or(Datasource{.name = checked_name(name)});
  given["contract"] = contract::declare(context.catalog(), owner, given["contract"], [&](const std::string& other) {
    return permitted_datasource(context, other, Capability::view);
  });
  if (given["contract"].empty()) given.erase("contract");
  return given;
}

}  // namespace sheaf
