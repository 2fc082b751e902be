// What dbt calls the datasources, and how users' text gets past its templates.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/context.h"
#include "connectors/destination.h"
#include "store/history.h"

namespace sheaf {

// A seed or a source, or for a flow a model.
struct DbtNode {
  Datasource datasource;
  std::optional<Version> version;    // Only a flow can be without.
  std::string name;                  // Lower-case letters, digits and underscores.
  std::optional<Relation> relation;  // For a source.
};

class DbtNodes {
 public:
  // A datasource with no table yet is left out with a warning, and so is a flow that lacks an input.
  // One that is delivered through the connection `sources`, if that is given, is a source.
  DbtNodes(const Context& context, const std::string& sources, Findings& findings);

  const std::vector<DbtNode>& all() const { return nodes_; }
  // Null for one that is left out.
  const DbtNode* find(const std::string& id) const;

 private:
  std::vector<DbtNode> nodes_;
  std::map<std::string, std::size_t> places_;
};

// The group of sources that a node is in: one for each schema.
std::string dbt_source_name(const DbtNode& node);
// `{{ ref('stock') }}` or `{{ source('sheaf', 'stock') }}`
std::string dbt_ref(const DbtNode& node);

// Defines the names by which users' SQL reads these nodes, so that it can stay as it was written.
std::string with_clause(const std::vector<std::pair<std::string, const DbtNode*>>& inputs);

// Whether dbt can put this column's name into SQL as it is.
bool is_plain_in_dbt(std::string_view column);

// dbt renders SQL, names and descriptions as Jinja templates. This one renders as `text`.
std::string jinja_literal(std::string_view text);

}  // namespace sheaf
