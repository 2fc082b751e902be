#include <fmt/format.h>

#include <algorithm>

#include "app/datasources/datasources.h"
#include "app/flows/flows.h"
#include "app/permissions.h"
#include "app/turns.h"
#include "base/error.h"
#include "base/text.h"
#include "definition/flow.h"
#include "sql/sandbox.h"

namespace sheaf {
namespace {

struct TableUse {
  std::string name;      // In the SQL.
  std::string target;    // The name of the datasource that it stands for.
  std::string bound_id;  // What it stood for until now, unless `inputs` says otherwise.
};

std::vector<TableUse> table_uses(const Context& context, const Json& given, const std::optional<Datasource>& existing) {
  const Json settings =
      check_settings(flow_source_type().settings, {{"sql", given["sql"]}, {"inputs", given.value("inputs", Json())}});
  const Json aliases = settings.value("inputs", Json::object());
  const std::vector<FlowInput> bound = existing ? existing->definition.inputs : std::vector<FlowInput>();
  std::vector<std::string> names;
  if (existing && existing->definition.sql == settings.value("sql", "")) {
    for (const FlowInput& input : bound) names.push_back(input.name);
  } else {
    const Turn turn = Turn::for_parsing(context);
    names = tables_read_by(settings["sql"], {});
  }
  std::vector<TableUse> uses;
  for (const std::string& name : names) {
    TableUse use{name, name};
    for (const FlowInput& input : bound) {
      if (equals_ascii_case(input.name, name)) use.bound_id = input.id;
    }
    for (const auto& [alias, target] : aliases.items()) {
      if (equals_ascii_case(alias, name)) use = {name, target};
    }
    uses.push_back(std::move(use));
  }
  return uses;
}

// A name that has since been given up or become ambiguous, the flow's own too, keeps its meaning.
Datasource resolve_table(const Context& context, const TableUse& use, const std::optional<Datasource>& existing) {
  try {
    Datasource named = permitted_datasource(context, use.target, Capability::view);
    if (use.bound_id.empty() || named.id != existing->id) return named;
  } catch (const Error&) {
    if (use.bound_id.empty() || !can_see(context, context.catalog().datasource_by_id(use.bound_id))) throw;
  }
  return context.catalog().datasource_by_id(use.bound_id);
}

bool declares_flow(const Json& given) { return given.is_object() && !given.value("sql", Json()).is_null(); }

bool keeps_sql(const Json& given, const Json& shown) {
  return given["sql"] == shown.value("sql", Json()) &&
         is_same_value(given.value("inputs", Json()), shown.value("inputs", Json()));
}

// The other entries that a table name can mean, by the rule of names: the whole path first, then its last part.
std::vector<std::size_t> entries_named(const Context& context, const std::vector<FlowNode>& nodes, std::size_t reader,
                                       const std::string& name) {
  const std::string key = fold_case(name);
  std::vector<std::size_t> by_last_part;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (i == reader) continue;
    if (fold_case(nodes[i].name) == key) return {i};
    if (fold_case(file_name(nodes[i].name)) == key) by_last_part.push_back(i);
  }
  const bool is_saved = key != fold_case(nodes[reader].name) && context.catalog().find_datasource(name);
  return is_saved ? std::vector<std::size_t>() : by_last_part;
}

}  // namespace

Json with_bound_inputs(const Context& context, Json given, const std::optional<Datasource>& existing) {
  if (!declares_flow(given)) return given;
  Json inputs = Json::object();
  if (existing && keeps_sql(given, shown_settings(context, *existing))) {
    given["sql"] = existing->definition.sql;
    for (const auto& [name, id] : existing->definition.inputs)
      inputs[name] = context.catalog().datasource_by_id(id).name;
  } else {
    for (const TableUse& use : table_uses(context, given, existing))
      inputs[use.name] = resolve_table(context, use, existing).name;
  }
  given["inputs"] = std::move(inputs);
  return given;
}

std::vector<std::size_t> saving_order(const Context& context, const Json& entries) {
  std::vector<FlowNode> nodes;
  for (const Json& entry : entries) {
    const Json name = entry.is_object() ? entry.value("name", Json()) : Json();
    nodes.push_back({name.is_string() ? name.get<std::string>() : ""});
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!declares_flow(entries[i])) continue;
    try {
      for (const TableUse& use : table_uses(context, entries[i], context.catalog().find_datasource(nodes[i].name))) {
        nodes[i].inputs.append_range(entries_named(context, nodes, i, use.target));
      }
    } catch (const Error&) {
      // Saving the entry reports it, with its line.
      nodes[i].inputs.clear();
    }
  }
  return dependency_order(nodes);
}

}  // namespace sheaf
