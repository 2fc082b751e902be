// Finds the tables that a connection reaches, and proposes a datasource for each. docs/reference/discovery.md has the
// rules.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "app/change.h"
#include "app/context.h"
#include "base/effort.h"
#include "table/column_type.h"

namespace sheaf {

// `path`, `pattern`, `sample_files`, `sample_rows` and `into`, then the reading settings.
const Settings& discovery_settings();

struct DiscoveryRequest {
  std::string connection;
  Json settings;  // Of discovery_settings().
  // Optional. Counts the sampled files or spreadsheets.
  std::function<void(std::int64_t done, std::int64_t total)> progress;
};

struct Proposal {
  enum class State { fresh, known, changed };  // In reports: "new", "known", and "changed" for one with new columns.

  State state = State::fresh;
  Json declaration;  // With `name` and `connection`, as `apply` takes it. A known table keeps its name and settings.
  std::int64_t files = 0;
  std::vector<Column> columns;           // Of the sample.
  std::vector<std::string> new_columns;  // Those that the datasource's current version lacks.

  std::string name() const { return declaration.at("name"); }
};

struct Discovery {
  std::string connection;
  std::vector<Proposal> tables;    // In the order of their names.
  std::vector<std::string> stale;  // Datasources whose source should have been found, and was not.
  Findings findings;
};

void to_json(Json& json, const Proposal& proposal);
void to_json(Json& json, const Discovery& discovery);

// Changes nothing. A file that cannot be read is a warning; a listing that cannot be had is an Error.
Discovery discover(const Context& context, const DiscoveryRequest& request, const Effort& effort);

// Saves all the proposals or none. Stale datasources stay.
std::vector<Change> apply_discovery(const Context& context, const Discovery& discovery);

}  // namespace sheaf
