// What each datasource's channels were last told, so that they get one message for each change.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/history.h"

namespace sheaf {

struct ToldState {
  std::string event;
  std::vector<Column> columns;
  std::string missing;  // A digest of which files are; empty if none is.

  bool operator==(const ToldState&) const = default;
};

// Nothing for a datasource that has no channels.
std::optional<ToldState> told_state(Catalog& catalog, const std::string& datasource_id);
// With no state, the datasource is no longer watched.
void save_told_state(Catalog& catalog, const std::string& datasource_id, const std::optional<ToldState>& state);
std::vector<std::string> watched_datasource_ids(Catalog& catalog);

}  // namespace sheaf
