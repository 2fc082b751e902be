#include "app/datasources/contract_rights.h"

#include <algorithm>
#include <set>

#include "app/change.h"
#include "app/datasources/hidden_inputs.h"
#include "app/permissions.h"
#include "app/turns.h"
#include "base/error.h"
#include "contract/declare.h"
#include "definition/declaration.h"

namespace sheaf {

namespace {

// Puts the hidden paths back into the rules that the user has left as they were shown. Returns the IDs that those read.
std::set<std::string> restore_kept_rules(const Context& context, const Datasource& existing, Json& rules) {
  const HiddenInputs hidden(context, existing);
  if (hidden.empty() || !rules.is_array()) return {};
  const Json declared = declared_settings(context.home(), existing);
  const Json shown = hidden.shown_settings(declared);
  const std::vector<Json>& stored = existing.definition.contract;
  std::set<std::string> ids;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (!stored[i].contains("inputs")) continue;
    const auto kept =
        std::ranges::find_if(rules, [&](const Json& rule) { return is_same_value(rule, shown["contract"][i]); });
    if (kept == rules.end()) continue;
    *kept = declared["contract"][i];
    for (const Json& id : stored[i]["inputs"]) ids.insert(id.get<std::string>());
  }
  return ids;
}

}  // namespace

Json with_bound_contract(const Context& context, const std::string& name, Json given,
                         const std::optional<Datasource>& existing) {
  if (!given.is_object() || given.value("contract", Json()).is_null()) return given;
  const Datasource owner = existing.value_or(Datasource{.name = checked_name(name)});
  const std::set<std::string> kept = restore_kept_rules(context, owner, given["contract"]);
  const Turn turn = Turn::for_parsing(context);
  given["contract"] = contract::declare(context.catalog(), owner, given["contract"], [&](const std::string& other) {
    const auto found = kept.empty() ? std::nullopt : context.catalog().find_datasource(other);
    return found && kept.contains(found->id) ? *found : permitted_datasource(context, other, Capability::view);
  });
  if (given["contract"].empty()) given.erase("contract");
  return given;
}

}  // namespace sheaf
