#include "app/views/lineage.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "app/datasources/datasources.h"
#include "app/permissions.h"
#include "definition/destinations.h"
#include "definition/flow.h"
#include "definition/source_types.h"

namespace sheaf {
namespace {

// Both are whole names of datasources.
struct FlowEdge {
  std::string input;
  std::string flow;
};

// What the datasource is made from and what is made from it, at any distance, as far as the user may view them. An edge
// comes after those that lead to its input.
std::vector<FlowEdge> flow_graph(const Context& context, const std::string& name) {
  const std::string id = permitted_datasource(context, name, Capability::view).id;
  const std::vector<Datasource> visible = visible_datasources(context);
  std::map<std::string, std::string> names;
  for (const Datasource& datasource : visible) names[datasource.id] = datasource.name;
  const std::vector<Datasource> flows = flows_in_order(visible);

  std::set<std::string> upstream = {id};
  for (const Datasource& flow : flows | std::views::reverse) {
    if (!upstream.contains(flow.id)) continue;
    for (const FlowInput& input : flow.definition.inputs) upstream.insert(input.id);
  }
  std::set<std::string> downstream = {id};
  std::vector<FlowEdge> edges;
  for (const Datasource& flow : flows) {
    std::set<std::string> seen;
    for (const FlowInput& input : flow.definition.inputs) {
      if (!names.contains(input.id) || !seen.insert(input.id).second) continue;
      const bool leads_down = downstream.contains(input.id);
      if (leads_down) downstream.insert(flow.id);
      if (leads_down || upstream.contains(flow.id)) edges.push_back({names[input.id], flow.name});
    }
  }
  return edges;
}

// The edges into a flow all come before those out of it, so its last mention as a flow is late enough.
std::vector<std::string> in_dependency_order(const std::vector<FlowEdge>& edges) {
  std::vector<std::string> names;
  for (const FlowEdge& edge : edges) {
    if (!std::ranges::contains(names, edge.input)) names.push_back(edge.input);
    std::erase(names, edge.flow);
    names.push_back(edge.flow);
  }
  return names;
}

class Lineage {
 public:
  void add_edge(const std::string& from, const std::string& to) { edges_.push_back({{"from", from}, {"to", to}}); }

  // The IDs of a source and a destination start with a slash, as no name does.
  void add_datasource(const SourceType& type, const Json& declared) {
    const std::string name = declared["name"];
    if (type.title) {
      const std::string id = "/source/" + name;
      add_end(id, "source", type.title(declared), declared);
      add_edge(id, name);
    }
    nodes_.push_back({{"id", name}, {"kind", declared.contains("sql") ? "flow" : "datasource"}, {"name", name}});
    int count = 0;
    for (const Json& destination : declared.value("destinations", Json::array())) {
      const std::string id = fmt::format("/destination/{}/{}", ++count, name);
      add_end(id, "destination", declared_target(destination), destination);
      add_edge(name, id);
    }
  }

  Json json() const { return {{"nodes", nodes_}, {"edges", edges_}}; }

 private:
  void add_end(const std::string& id, const char* kind, const std::string& name, const Json& settings) {
    nodes_.push_back({{"id", id}, {"kind", kind}, {"name", name}, {"connection", settings["connection"]}});
  }

  Json nodes_ = Json::array();
  Json edges_ = Json::array();
};

}  // namespace

Json lineage_of(const Context& context, const std::string& datasource) {
  const std::string name = permitted_datasource(context, datasource, Capability::view).name;
  const std::vector<FlowEdge> edges = flow_graph(context, name);
  Lineage lineage;
  for (const std::string& member : edges.empty() ? std::vector{name} : in_dependency_order(edges)) {
    const Datasource one = permitted_datasource(context, member, Capability::view);
    lineage.add_datasource(source_type_of(one), datasource_declaration(context, one));
  }
  for (const FlowEdge& edge : edges) lineage.add_edge(edge.input, edge.flow);
  return lineage.json();
}

}  // namespace sheaf
