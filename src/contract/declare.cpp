#include "contract/declare.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "contract/expression.h"

namespace sheaf::contract {
namespace {

constexpr std::size_t kMostRules = 50'000;

// What the datasource with this ID is called now: `owner` for an empty ID, and `last_name` once it has been removed.
std::string present_name(Catalog& catalog, const Datasource& owner, const std::string& id,
                         const std::string& last_name) {
  if (id.empty()) return owner.name;
  const std::optional<Datasource> found = catalog.find_datasource_by_id(id);
  return found ? found->name : last_name;
}

std::string bound_id(const std::string& name, const Datasource& owner, const FindDatasource& find) {
  const std::string key = fold_case(name);
  if (key == fold_case(owner.name) || key == fold_case(file_name(owner.name))) return "";
  const std::string id = find(name).id;
  return id == owner.id ? "" : id;
}

// So that a contract whose target has moved is still the same contract when it is saved again.
std::optional<std::string> saved_name(const std::vector<Rule>& before, const std::string& id) {
  for (const Rule& rule : before) {
    if (rule.kind == Kind::references && rule.inputs.begin()->second == id) return rule.inputs.begin()->first;
  }
  return std::nullopt;
}

// A rule whose table has been removed fails every run, but must not keep its datasource from being saved.
Datasource find_or_keep_removed(Catalog& catalog, const std::vector<Rule>& before, const FindDatasource& find,
                                const std::string& name) {
  try {
    return find(name);
  } catch (const Error&) {
    for (const Rule& rule : before) {
      const auto input = rule.inputs.find(name);
      if (input == rule.inputs.end() || input->second.empty()) continue;
      if (!catalog.find_datasource_by_id(input->second)) return {.id = input->second, .name = name};
    }
    throw;
  }
}

// SQL that has not changed goes on reading the same datasources, whatever they are called by now.
Json expression_inputs(Catalog& catalog, const std::string& sql, const Datasource& owner,
                       const std::vector<Rule>& before, const FindDatasource& find) {
  const auto same = std::ranges::find(before, sql, &Rule::sql);
  Json inputs = Json::object();
  if (same == before.end()) {
    for (const std::string& name : tables_in_expression(sql)) inputs[name] = bound_id(name, owner, find);
    return inputs;
  }
  for (const auto& [name, id] : same->inputs)
    inputs[name] = bound_id(present_name(catalog, owner, id, name), owner, find);
  return inputs;
}

}  // namespace

Json declare(Catalog& catalog, const Datasource& datasource, const Json& given, const FindDatasource& find_named) {
  const std::vector<Rule> before = rules_of(datasource);
  const FindDatasource find = [&](const std::string& name) {
    return find_or_keep_removed(catalog, before, find_named, name);
  };
  Json items = check_value(contract_setting(), given);
  if (items.size() > kMostRules) {
    fail_setting("contract", fmt::format("has more than {} rules.", with_thousands(kMostRules)), "Remove some.");
  }
  for (std::size_t index = 0; index < items.size(); ++index) {
    try {
      Json& item = items[index] = checked_rule(items[index]);
      if (item.contains("sql")) item["inputs"] = expression_inputs(catalog, item["sql"], datasource, before, find);
      if (!item.contains("datasource")) continue;
      const std::string id = bound_id(item["datasource"], datasource, find);
      const std::string name = saved_name(before, id).value_or(present_name(catalog, datasource, id, datasource.name));
      item["datasource"] = name;
      item["inputs"][name] = id;
    } catch (const Error& error) {
      Finding finding = error.findings().front();
      finding.message = fmt::format("rule {} of the contract: {}", index + 1, finding.message);
      throw Error(error.failure(), std::move(finding));
    }
  }
  return items;
}

std::vector<Rule> current_rules(Catalog& catalog, const Datasource& datasource) {
  std::vector<Rule> rules = rules_of(datasource);
  for (Rule& rule : rules) {
    if (rule.kind != Kind::references) continue;
    const auto [name, id] = *rule.inputs.begin();
    rule.inputs = {{present_name(catalog, datasource, id, name), id}};
  }
  return rules;
}

void name_inputs(Catalog& catalog, const Datasource& datasource, Json& settings) {
  if (!settings.contains("contract")) return;
  for (Json& item : settings["contract"]) {
    if (item.contains("datasource")) {
      item["datasource"] = present_name(catalog, datasource, item["inputs"].front(), item["datasource"]);
    }
    item.erase("inputs");
  }
}

}  // namespace sheaf::contract
