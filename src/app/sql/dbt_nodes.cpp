#include "app/sql/dbt_nodes.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/permissions.h"
#include "base/text.h"
#include "connectors/connection.h"
#include "definition/destinations.h"
#include "definition/flow.h"
#include "sql/sandbox.h"

namespace sheaf {
namespace {

std::string dbt_identifier(std::string_view name) {
  // PostgreSQL cuts names at 63 bytes, and dbt adds endings of its own.
  constexpr std::size_t kLongest = 48;
  std::string identifier;
  for (const char c : ascii_lower(name)) {
    if (is_digit(c) || (c >= 'a' && c <= 'z')) {
      identifier += c;
    } else if (!identifier.ends_with('_')) {
      identifier += '_';
    }
  }
  if (is_digit(identifier.front()) || identifier == "_") identifier.insert(0, "t_");
  return identifier.substr(0, kLongest);
}

// The last part of the name; where that is shared, the whole path; where that is too, a number after it.
void name_dbt_nodes(std::vector<DbtNode>& nodes) {
  std::map<std::string, int> uses;
  for (DbtNode& node : nodes) ++uses[node.name = dbt_identifier(file_name(node.datasource.name))];
  std::set<std::string> taken;
  for (DbtNode& node : nodes) {
    const std::string stem = uses[node.name] == 1 ? node.name : dbt_identifier(node.datasource.name);
    node.name = stem;
    for (int number = 2; !taken.insert(node.name).second; ++number) node.name = fmt::format("{}_{}", stem, number);
  }
}

Finding dbt_left_out(const Datasource& datasource, const std::string& reason, std::string remedy) {
  return make_warning("dbt_left_out", fmt::format("{} is left out, since {}.", in_quotes(datasource.name), reason),
                      std::move(remedy));
}

// A path with a placeholder moves, so no project can name it.
std::optional<Relation> delivered_relation(const Context& context, const Datasource& datasource,
                                           const Connection& connection) {
  const ConnectionType& type = connection_type(connection.type);
  for (const Json& item : datasource.definition.destinations) {
    if (item["connection_id"] != connection.id || !type.destination || !type.destination->relation) continue;
    const DeclaredDestination destination =
        read_destination(context.catalog(), datasource, item, context.home().clock().now());
    if (destination.target.name != declared_target(item)) continue;
    if (auto relation = type.destination->relation(type.address(connection.settings), destination.target, item))
      return relation;
  }
  return std::nullopt;
}

}  // namespace

DbtNodes::DbtNodes(const Context& context, const std::string& sources, Findings& findings) {
  const auto warehouse = sources.empty() ? std::nullopt : std::optional(permitted_connection(context, sources));
  const auto add = [&](const Datasource& datasource) {
    places_[datasource.id] = nodes_.size();
    nodes_.push_back({datasource});
    if (datasource.version != 0) nodes_.back().version = History(context.catalog(), datasource).version();
  };
  const std::vector<Datasource> visible = visible_datasources(context);
  for (const Datasource& datasource : visible) {
    if (datasource.definition.has_sql()) continue;
    if (datasource.version != 0) {
      add(datasource);
      if (!warehouse) continue;
      nodes_.back().relation = delivered_relation(context, datasource, *warehouse);
      if (nodes_.back().relation) continue;
      findings.push_back(
          make_notice("dbt_not_delivered",
                      fmt::format("{} is a seed, since it is not delivered through {} to a place that dbt can read.",
                                  in_quotes(datasource.name), warehouse->name),
                      "Give it a destination there: a table, a Delta table, or a Parquet file with a fixed name."));
    } else {
      findings.push_back(dbt_left_out(datasource, "it has no table yet", "Refresh it first.")
                             .with_fix(action_fix("Refresh it", "refresh", datasource.name)));
    }
  }
  for (const Datasource& flow : flows_in_order(visible)) {
    const std::vector<FlowInput>& inputs = flow.definition.inputs;
    const auto missing = std::ranges::find_if(inputs, [&](const FlowInput& input) { return !find(input.id); });
    if (missing == inputs.end()) {
      add(flow);
    } else {
      findings.push_back(dbt_left_out(flow, fmt::format("its input {} is", in_quotes(missing->name)),
                                      "Each input must have a table that you may view."));
    }
  }
  name_dbt_nodes(nodes_);
}

const DbtNode* DbtNodes::find(const std::string& id) const {
  const auto place = places_.find(id);
  return place == places_.end() ? nullptr : &nodes_[place->second];
}

std::string dbt_source_name(const DbtNode& node) {
  const std::string& schema = node.relation.value().schema;
  return schema.empty() ? "sheaf" : dbt_identifier("sheaf_" + schema);
}

std::string dbt_ref(const DbtNode& node) {
  return "{{ " + (node.relation ? "source('" + dbt_source_name(node) + "', '" : "ref('") + node.name + "') }}";
}

std::string with_clause(const std::vector<std::pair<std::string, const DbtNode*>>& inputs) {
  std::vector<std::string> tables;
  tables.reserve(inputs.size());
  for (const auto& [name, node] : inputs) {
    tables.push_back(fmt::format("{} as (select * from {})", jinja_literal(sql_name(name)), dbt_ref(*node)));
  }
  return tables.empty() ? "" : "with " + join(tables, ",\n") + "\n";
}

bool is_plain_in_dbt(std::string_view column) { return !column.contains('"') && jinja_literal(column) == column; }

std::string jinja_literal(std::string_view text) {
  std::string literal;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool opens_tag = text[i] == '{' && i + 1 < text.size() && std::string_view("{%#").contains(text[i + 1]);
    literal += opens_tag ? "{{ '{' }}" : text.substr(i, 1);
  }
  return literal;
}

}  // namespace sheaf
