#include "store/definition.h"

#include <algorithm>

#include "base/text.h"

namespace sheaf {

bool Definition::has_key(std::string_view name) const {
  return std::ranges::contains(keys, fold_case(name), fold_case);
}

std::set<std::string> Definition::input_ids() const {
  std::set<std::string> ids;
  for (const FlowInput& input : inputs) ids.insert(input.id);
  for (const Json& rule : contract) {
    for (const Json& id : rule.value("inputs", Json::object())) ids.insert(id.get<std::string>());
  }
  ids.erase("");  // A rule's way to name its own table.
  return ids;
}

Definition parse_definition(const Json& settings) {
  const auto text = [&](const char* name, const char* fallback = "") { return settings.value(name, fallback); };
  const auto list = [&](const char* name) { return settings.value(name, std::vector<Json>()); };
  Definition definition{
      .keep_versions = settings.value("keep_versions", Definition().keep_versions),
      .refuse_schema_changes = text("schema_changes") == "fail",
      .refuse_missing_files = text("missing_files") == "fail",
      .lookback = settings.value("lookback_seconds", 0) * kSecond,
      .settle = settings.value("settle_seconds", 0) * kSecond,
      .timezone = text("timezone", "UTC"),
      .schedule = text("schedule"),
      .channels = settings.value("notify", std::vector<std::string>()),
      .description = text("description"),
      .column_descriptions = settings.value("column_descriptions", std::map<std::string, std::string>()),
      .contract = list("contract"),
      .destinations = list("destinations"),
      .sql = text("sql")};
  if (text("mode") == "append") definition.mode = Mode::append;
  if (text("mode") == "append_by_key") definition.mode = Mode::append_by_key;
  for (const Json& key : list("keys")) definition.keys.emplace_back(trim(key.get<std::string>()));
  for (const Json& name : list("latest_per")) definition.latest_per.emplace_back(trim(name.get<std::string>()));
  const Json variables = settings.value("variables", Json::object());
  for (const auto& [name, values] : variables.items()) {
    definition.variables.push_back(name);
    if (trim(values.get<std::string>()) == "*") definition.takes_values_from_names = true;
  }
  const Json inputs = settings.value(kInputIds, Json::object());
  for (const auto& [name, id] : inputs.items()) definition.inputs.push_back({name, id});
  return definition;
}

}  // namespace sheaf
