// Every rule but `column` and the freshness of runs becomes one quality check, with its severity. One that refuses a
// table also sets the field that the standard has for it, such as `required`, since that is what most tools read.
#include "app/contracts/odcs.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/file.h"
#include "base/text.h"
#include "contract/rule_sql.h"
#include "sql/sandbox.h"

namespace sheaf {
namespace {

using contract::Kind;
using contract::Rule;

void set_type(Json& property, const std::string& type) {
  const bool is_number = type == "float64" || type.starts_with("decimal");
  property["logicalType"] = type == "text" ? "string" : type == "int64" ? "integer" : is_number ? "number" : type;
  property["physicalType"] = type;
}

// As the standard's short references, `table.column`, need both parts.
bool is_plain_name(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) &&
         ascii_lower(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

Json no_rows_with(const char* metric, const Json& arguments = nullptr) {
  Json check = {{"type", "library"}, {"metric", metric}, {"mustBe", 0}};
  if (!arguments.is_null()) check["arguments"] = arguments;
  return check;
}

Json no_rows_from(const std::string& rows) {
  return {{"type", "sql"}, {"query", "SELECT count(*) FROM " + rows}, {"mustBe", 0}};
}

// For what the standard has no words for.
Json own_check(const Rule& rule) { return {{"type", "custom"}, {"engine", "sheaf"}, {"implementation", rule.item}}; }

Json row_count_check(const Rule& rule) {
  if (rule.max_drop_percent) return own_check(rule);
  Json check = {{"type", "library"}, {"metric", "rowCount"}};
  if (rule.max.empty()) {
    check["mustBeGreaterOrEqualTo"] = rule.item["min"];
  } else if (rule.min.empty()) {
    check["mustBeLessOrEqualTo"] = rule.item["max"];
  } else if (rule.min == rule.max) {
    check["mustBe"] = rule.item["min"];
  } else {
    check["mustBeBetween"] = {rule.item["min"], rule.item["max"]};
  }
  return check;
}

std::string referenced_table(const Rule& rule) { return std::string(file_name(rule.inputs.begin()->first)); }

Json check_of(const Rule& rule) {
  switch (rule.kind) {
    case Kind::not_null: return no_rows_with("nullValues");
    case Kind::unique:
      return no_rows_with("duplicateValues", rule.columns.size() == 1 ? Json() : Json{{"properties", rule.columns}});
    case Kind::accepted_values: return no_rows_with("invalidValues", {{"validValues", rule.values}});
    case Kind::pattern: return no_rows_with("invalidValues", {{"pattern", whole_value_pattern(rule)}});
    case Kind::range: return no_rows_from("{object} WHERE " + outside_bounds(sql_name(rule.columns[0]), rule));
    case Kind::row_count: return row_count_check(rule);
    case Kind::references:
      return no_rows_from(fmt::format("{{object}} WHERE {0} NOT IN (SELECT {1} FROM {2} WHERE {1} IS NOT NULL)",
                                      sql_name(rule.columns[0]), sql_name(rule.target),
                                      sql_name(referenced_table(rule))));
    case Kind::expression:
      return no_rows_from(
          fmt::format("(SELECT ({}\n) AS holds FROM {{object}}) AS verdicts WHERE NOT holds", rule.sql));
    default: return own_check(rule);
  }
}

void set_bounds(Json& property, const Rule& rule) {
  const std::string type = property.value("logicalType", "");
  for (const auto& [ours, theirs] : {std::pair("min", "minimum"), std::pair("max", "maximum")}) {
    const Json bound = rule.item.value(ours, Json());
    const bool fits = type == "integer" || type == "number" ? bound.is_number()
                                                            : bound.is_string() && (type == "date" || type == "time");
    if (fits) property["logicalTypeOptions"][theirs] = bound;
  }
}

void promise(Json& property, const Rule& rule) {
  if (rule.kind == Kind::not_null) property["required"] = true;
  if (rule.kind == Kind::unique) property["unique"] = true;
  if (rule.kind == Kind::range) set_bounds(property, rule);
  if (rule.kind == Kind::pattern && property.value("logicalType", "") == "string") {
    property["logicalTypeOptions"]["pattern"] = whole_value_pattern(rule);
  }
  if (rule.kind == Kind::references && is_plain_name(referenced_table(rule)) && is_plain_name(rule.target)) {
    property["relationships"].push_back({{"type", "foreignKey"}, {"to", referenced_table(rule) + "." + rule.target}});
  }
}

class OdcsTable {
 public:
  OdcsTable(const Datasource& datasource, const std::vector<Column>& columns, const std::vector<Rule>& rules)
      : json_{{"name", file_name(datasource.name)},
              {"logicalType", "object"},
              {"physicalType", "table"},
              {"properties", Json::array()}} {
    for (const Column& column : columns) set_type(property(column.name), type_name(column.type));
    // Types come first, since they decide which options a property can have.
    for (const Rule& rule : rules) {
      for (const std::string& name : rule.columns) property(name);
      if (!rule.type.empty()) set_type(property(rule.columns[0]), rule.type);
    }
    for (const auto& [name, text] : datasource.definition.column_descriptions) {
      if (places_.contains(fold_case(name))) property(name)["description"] = text;
    }
  }

  void add_check(const Rule& rule) {
    Json check = {{"name", kind_name(rule.kind)}, {"description", describe(rule)}};
    check.update(check_of(rule));
    check["severity"] = severity_name(rule.severity);
    const bool has_one_column = rule.columns.size() == 1;
    Json& owner = has_one_column ? property(rule.columns[0]) : json_;
    if (has_one_column && rule.severity == Severity::error) promise(owner, rule);
    owner["quality"].push_back(std::move(check));
  }

  const Json& json() const { return json_; }

 private:
  Json& property(const std::string& name) {
    Json& properties = json_["properties"];
    const auto [place, is_new] = places_.emplace(fold_case(trim(name)), properties.size());
    if (is_new) properties.push_back({{"name", name}});
    return properties[place->second];
  }

  Json json_;
  std::unordered_map<std::string, std::size_t> places_;
};

Json latency(const Datasource& datasource, const Rule& rule) {
  Json level = {
      {"property", "latency"}, {"value", rule.item["max_age_hours"]}, {"unit", "h"}, {"description", describe(rule)}};
  if (!rule.columns.empty()) level["element"] = fmt::format("{}.{}", file_name(datasource.name), rule.columns[0]);
  return level;
}

}  // namespace

Json odcs_document(const Datasource& datasource, const std::vector<Rule>& rules, const std::vector<Column>& columns) {
  Json document = {{"apiVersion", "v3.1.0"},
                   {"kind", "DataContract"},
                   {"id", datasource.id},
                   {"name", datasource.name},
                   {"version", fmt::format("1.{}.0", datasource.revision)},
                   {"status", datasource.version == 0 ? "draft" : "active"}};
  if (!datasource.definition.description.empty()) {
    document["description"]["purpose"] = datasource.definition.description;
  }
  OdcsTable table(datasource, columns, rules);
  Json levels = Json::array();
  for (const Rule& rule : rules) {
    if (rule.kind == Kind::freshness) levels.push_back(latency(datasource, rule));
    if (rule.kind != Kind::column && (rule.kind != Kind::freshness || !rule.columns.empty())) table.add_check(rule);
  }
  document["schema"] = Json::array({table.json()});
  if (!levels.empty()) document["slaProperties"] = levels;
  return document;
}

}  // namespace sheaf
