// A datasource's `path` with its placeholders and variables: `Stock/{month:yyyy}/count_*_{month:yyyy-MM}.xlsx`.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/calendar.h"
#include "base/setting.h"
#include "connectors/files/name_reader.h"
#include "table/stack.h"

namespace sheaf {

// `path`, `variables`, `latest_per` and `initial_last_refresh`. The path is filled in by the clocks of the shared
// setting `timezone`.
const Settings& path_settings();

// The path for one combination of the variables' values.
struct Expansion {
  std::string pattern;  // For match_files(). What a value brought is never a wildcard; plain_text() shows it.
  std::vector<Parameter> parameters;        // Of the variables that list their values, in the order of declaration.
  std::shared_ptr<const NameReader> names;  // For the variables whose value is "*". Null if there are none.
};

// These take all of a datasource's checked settings.

// For saving. A usage error for an unknown placeholder, an unused variable, an empty range, or a path that climbs.
void check_path(const Json& settings, Micros now);

// Every combination, so at least one. `last_refresh` is the start of the last successful run, if there was one.
std::vector<Expansion> expand_path(const Json& settings, Micros now, std::optional<Micros> last_refresh);

// What the path stood for at some time from `since` until now, and no longer does. The oldest comes first.
std::vector<Expansion> missed_expansions(const Json& settings, Micros since, Micros now,
                                         std::optional<Micros> last_refresh);

}  // namespace sheaf
