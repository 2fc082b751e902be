// The setting `contract`: the rules that a table must keep to be published.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"
#include "base/setting.h"
#include "store/catalog.h"

namespace sheaf::contract {

enum class Kind {
  column,
  not_null,
  unique,
  accepted_values,
  range,
  pattern,
  row_count,
  freshness,
  references,
  expression
};

const char* kind_name(Kind kind);
std::vector<Kind> all_kinds();

// Only the parts that its kind has are set.
struct Rule {
  Kind kind = Kind::column;
  Severity severity = Severity::error;
  std::vector<std::string> columns;  // From `column` or `columns`.
  std::string type;
  std::vector<std::string> values;
  std::string min;  // As written: a number, or an ISO date or time.
  std::string max;
  std::string regex;
  std::optional<double> max_drop_percent;
  double max_age_hours = 0;
  std::string target;
  std::string sql;
  // The tables that `references` or `expression` reads: each name as it was written, to its datasource's ID. An empty
  // ID stands for the table that is being checked.
  std::map<std::string, std::string> inputs;
  Json item;  // As it is saved.
};

Setting contract_setting();

// The keys of a rule of this kind.
const Settings& rule_settings(Kind kind);

// One rule as a user gave it, with its keys checked and in order. A mistake is a usage Error.
Json checked_rule(const Json& given);

// One rule of a saved datasource, and all of them.
Rule read_rule(const Json& item);
std::vector<Rule> rules_of(const Datasource& datasource);

// What it demands: `"giacenza_kg" is at least 0`.
std::string describe(const Rule& rule);

// The code of its findings: "contract_range".
std::string finding_code(const Rule& rule);

// Set once the last successful run is older than a `freshness` rule without a column allows. It reads no file.
std::optional<Finding> overdue(const Datasource& datasource, Micros now);
std::optional<Finding> overdue(const Datasource& datasource, const Rule& rule, Micros now);

}  // namespace sheaf::contract
