// A flow is a datasource with `sql` in place of a connection. Its stored settings bind each table name in that SQL to
// the ID of a datasource, so that a rename changes nothing.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/setting.h"
#include "store/history.h"

namespace sheaf {

Settings flow_settings();

bool is_flow(const Datasource& datasource);

struct FlowInput {
  std::string name;  // As the SQL spells it.
  std::string id;
};

// None for a datasource that is no flow.
std::vector<FlowInput> flow_inputs(const Datasource& datasource);

// Turns the setting `inputs`, which must name a datasource for every table of the SQL, into IDs. Refuses a cycle.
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

// How a flow's run records the version of an input that it read.
UsedFile used_version(const Datasource& input, const Version& version);

// Whether all its inputs have a table, and its last run did not succeed on just those versions. So the commit that
// publishes a version also queues the flows that read it, and no crash can lose them.
bool is_behind_inputs(Catalog& catalog, const Datasource& flow);

}  // namespace sheaf
