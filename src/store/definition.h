// A datasource's checked settings as typed values. Its source's own settings and the reading settings are not here:
// see SourceType and ReadSettings.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/calendar.h"
#include "base/json.h"

namespace sheaf {

enum class Mode { snapshot, append_by_key, append };

// The stored key that binds each table name in a flow's SQL to a datasource's ID, so that a rename changes nothing.
inline constexpr const char* kInputIds = "input_ids";

struct FlowInput {
  std::string name;  // As the SQL spells it.
  std::string id;

  bool operator==(const FlowInput&) const = default;
};

struct Definition {
  Mode mode = Mode::snapshot;
  std::vector<std::string> keys;
  std::vector<std::string> variables;    // Their names, in order.
  bool takes_values_from_names = false;  // One of them is declared as "*".
  std::vector<std::string> latest_per;
  std::int64_t keep_versions = 10;
  bool refuse_schema_changes = false;
  bool refuse_missing_files = false;
  Micros lookback = 0;
  Micros settle = 0;
  std::string timezone;
  std::string schedule;  // Empty if it has none.
  std::vector<std::string> channels;
  std::string description;
  std::map<std::string, std::string> column_descriptions;
  std::vector<Json> contract;      // The items, for contract/rule.h.
  std::vector<Json> destinations;  // The items, for definition/destinations.h.
  std::string sql;                 // Empty unless SQL makes the table.
  std::vector<FlowInput> inputs;   // Of that SQL.

  bool has_sql() const { return !sql.empty(); }
  bool has_schedule() const { return !schedule.empty(); }
  bool has_key(std::string_view name) const;
  // The IDs of the other datasources that its SQL and its contract read.
  std::set<std::string> input_ids() const;
};

Definition parse_definition(const Json& settings);

}  // namespace sheaf
