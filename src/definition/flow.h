// A flow is a datasource whose table is made by SQL over other datasources. This binds its inputs and orders flows.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "local_sources/flow_source.h"
#include "store/history.h"

namespace sheaf {

// Turns the setting `inputs`, which must name a datasource for every table of the SQL, into IDs. Refuses a cycle. It
// does nothing for a datasource without SQL.
void declare_flow_inputs(Catalog& catalog, Datasource& flow);
// The reverse. `inputs` gets only the table names that would no longer find their datasource by themselves.
void name_flow_inputs(Catalog& catalog, Json& settings);

struct FlowNode {
  std::string name;
  std::vector<std::size_t> inputs;  // Places in the same list.
};

// The places of the nodes, each after its inputs. A cycle is the Error `flow_cycle`.
std::vector<std::size_t> dependency_order(const std::vector<FlowNode>& nodes);

// The flows among `datasources`, each after the flows that it reads.
std::vector<Datasource> flows_in_order(std::vector<Datasource> datasources);

// Those of them that have one of `ids`, or read one at any distance.
std::vector<Datasource> flows_downstream(std::vector<Datasource> datasources, std::set<std::string> ids);

// Whether all its inputs have a table, and its last run did not succeed on just those versions. So the commit that
// publishes a version also queues the flows that read it, and no crash can lose them.
bool is_behind_inputs(Catalog& catalog, const Datasource& flow);

}  // namespace sheaf
