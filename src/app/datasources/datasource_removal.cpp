#include <fmt/format.h>

#include <algorithm>

#include "app/audit.h"
#include "app/datasources/datasources.h"
#include "app/permissions.h"
#include "base/error.h"
#include "base/text.h"
#include "store/disk_reserve.h"
#include "store/snapshots.h"

namespace sheaf {
namespace {

// Names those that the user may view, and only counts the others.
std::string list_readers(const Context& context, const std::vector<Datasource>& readers, std::string_view noun) {
  std::vector<std::string> names;
  for (const Datasource& reader : readers) {
    if (can_see(context, reader)) names.push_back(in_quotes(reader.name));
  }
  const std::int64_t hidden = std::ssize(readers) - std::ssize(names);
  if (hidden > 0) names.push_back(count_of(hidden, noun) + " that you may not view");
  return list_some(names, names.size());
}

}  // namespace

void require_unused(const Context& context, const Datasource& datasource) {
  std::vector<Datasource> flows;
  std::vector<Datasource> owners;  // Of contracts that name it.
  for (Datasource& reader : context.catalog().datasources()) {
    if (reader.id == datasource.id || !reader.definition.input_ids().contains(datasource.id)) continue;
    const bool is_input = std::ranges::contains(reader.definition.inputs, datasource.id, &FlowInput::id);
    (is_input ? flows : owners).push_back(std::move(reader));
  }
  const std::string name = in_quotes(datasource.name);
  if (!flows.empty()) {
    fail("datasource_in_use", fmt::format("{} is read by {}.", name, list_readers(context, flows, "flow")),
         "Remove those flows first, or change their SQL.");
  }
  if (owners.empty()) return;
  fail("datasource_in_use",
       fmt::format("{} is read by the contract of {}.", name, list_readers(context, owners, "datasource")),
       "Remove the rules that name it first.");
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
