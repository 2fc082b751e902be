#include "definition/flow.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"

namespace sheaf {
namespace {

class DependencySorter {
 public:
  explicit DependencySorter(const std::vector<FlowNode>& nodes) : nodes_(nodes), is_placed_(nodes.size()) {}

  std::vector<std::size_t> order;

  void place(std::size_t node) {
    if (is_placed_[node]) return;
    if (std::ranges::contains(path_, node)) refuse_cycle(node);
    path_.push_back(node);
    for (const std::size_t input : nodes_[node].inputs) place(input);
    path_.pop_back();
    is_placed_[node] = true;
    order.push_back(node);
  }

 private:
  [[noreturn]] void refuse_cycle(std::size_t node) const {
    std::vector<std::string> names;
    for (auto at = std::ranges::find(path_, node) + 1; at != path_.end(); ++at) {
      names.push_back(in_quotes(nodes_[*at].name));
    }
    names.push_back(in_quotes(nodes_[node].name));
    fail("flow_cycle", fmt::format("{} would read {}.", names.back(), join(names, ", which reads ")),
         "A flow cannot depend on its own result. Have one of them read another datasource.");
  }

  const std::vector<FlowNode>& nodes_;
  std::vector<bool> is_placed_;
  std::vector<std::size_t> path_;
};

bool name_finds(Catalog& catalog, const std::string& name, const std::string& id) {
  try {
    return catalog.datasource(name).id == id;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

void declare_flow_inputs(Catalog& catalog, Datasource& flow) {
  if (!flow.definition.has_sql()) return;
  Json settings = flow.settings;
  settings[kInputIds] = flow.settings.value("inputs", Json::object());
  for (Json& input : settings[kInputIds]) input = catalog.datasource(input.get<std::string>()).id;
  settings.erase("inputs");
  flow.define(std::move(settings));
  std::vector<Datasource> all = catalog.datasources();
  std::erase_if(all, [&](const Datasource& other) { return other.id == flow.id; });
  // First, so that the message about a cycle starts from it.
  all.insert(all.begin(), flow);
  flows_in_order(std::move(all));
}

void name_flow_inputs(Catalog& catalog, Json& settings) {
  const Json ids = settings.value(kInputIds, Json::object());
  settings.erase(kInputIds);
  for (const auto& [name, id] : ids.items()) {
    if (!name_finds(catalog, name, id)) settings["inputs"][name] = catalog.datasource_by_id(id).name;
  }
}

std::vector<std::size_t> dependency_order(const std::vector<FlowNode>& nodes) {
  DependencySorter sorter(nodes);
  for (std::size_t node = 0; node < nodes.size(); ++node) sorter.place(node);
  return std::move(sorter.order);
}

std::vector<Datasource> flows_in_order(std::vector<Datasource> datasources) {
  std::erase_if(datasources, [](const Datasource& datasource) { return !datasource.definition.has_sql(); });
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < datasources.size(); ++i) places[datasources[i].id] = i;
  std::vector<FlowNode> nodes;
  for (const Datasource& flow : datasources) {
    FlowNode& node = nodes.emplace_back(flow.name);
    for (const FlowInput& input : flow.definition.inputs) {
      if (places.contains(input.id)) node.inputs.push_back(places[input.id]);
    }
  }
  std::vector<Datasource> ordered;
  for (const std::size_t place : dependency_order(nodes)) ordered.push_back(std::move(datasources[place]));
  return ordered;
}

std::vector<Datasource> flows_downstream(std::vector<Datasource> datasources, std::set<std::string> ids) {
  std::vector<Datasource> reached;
  const auto is_reached = [&](const FlowInput& input) { return ids.contains(input.id); };
  for (Datasource& flow : flows_in_order(std::move(datasources))) {
    if (!ids.contains(flow.id) && std::ranges::none_of(flow.definition.inputs, is_reached)) continue;
    ids.insert(flow.id);
    reached.push_back(std::move(flow));
  }
  return reached;
}

bool is_behind_inputs(Catalog& catalog, const Datasource& flow) {
  std::set<UsedFile> current;
  for (const FlowInput& bound : flow.definition.inputs) {
    const Datasource input = catalog.datasource_by_id(bound.id);
    if (input.version == 0) return false;
    const Item item = input_item(input, History(catalog, input).version());
    current.insert({item.path, item.tag, item.modified_at});
  }
  History history(catalog, flow);
  const std::vector<Run> last = history.runs(1);
  return last.empty() || !std::ranges::equal(history.used_files(last.front()), current);
}

}  // namespace sheaf
