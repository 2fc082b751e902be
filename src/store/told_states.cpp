#include "store/told_states.h"

namespace sheaf {

std::optional<ToldState> told_state(Catalog& catalog, const std::string& datasource_id) {
  const auto rows = catalog.database().run(
      "SELECT state, column_list, missing FROM told_states WHERE datasource_id = $1", {datasource_id});
  if (rows.empty()) return std::nullopt;
  return ToldState{rows[0].text(0), columns_from_json(Json::parse(rows[0].text(1))), rows[0].text(2)};
}

void save_told_state(Catalog& catalog, const std::string& datasource_id, const std::optional<ToldState>& state) {
  catalog.database().run("DELETE FROM told_states WHERE datasource_id = $1", {datasource_id});
  if (!state) return;
  catalog.database().run("INSERT INTO told_states VALUES ($1, $2, $3, $4)",
                         {datasource_id, state->event, json_line(columns_to_json(state->columns)), state->missing});
}

std::vector<std::string> watched_datasource_ids(Catalog& catalog) {
  std::vector<std::string> ids;
  for (const SqlRow& row : catalog.database().run("SELECT datasource_id FROM told_states")) ids.push_back(row.text(0));
  return ids;
}

}  // namespace sheaf
