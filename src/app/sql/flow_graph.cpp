#include "app/sql/flow_graph.h"

#include <map>
#include <set>

#include "app/permissions.h"
#include "definition/flow.h"

namespace sheaf {

std::vector<FlowEdge> flow_graph(const Context& context, const std::string& name) {
  const std::string id = permitted_datasource(context, name, Capability::view).id;
  const std::vector<Datasource> visible = visible_datasources(context);
  std::map<std::string, std::string> names;
  for (const Datasource& datasource : visible) names[datasource.id] = datasource.name;
  const std::vector<Datasource> flows = flows_in_order(visible);

  std::set<std::string> upstream = {id};
  for (auto flow = flows.rbegin(); flow != flows.rend(); ++flow) {
    if (!upstream.contains(flow->id)) continue;
    for (const FlowInput& input : flow->definition.inputs) upstream.insert(input.id);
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

}  // namespace sheaf
