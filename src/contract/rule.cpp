#include "contract/rule.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "base/iso_time.h"
#include "base/text.h"
#include "contract/scans/scan.h"

namespace sheaf::contract {
namespace {

// In the order of Kind.
constexpr std::array kKindNames = {"column",  "not_null",  "unique",    "accepted_values", "range",
                                   "pattern", "row_count", "freshness", "references",      "expression"};
constexpr std::int64_t kMostRows = 1'000'000'000'000;
constexpr double kMostHours = 1'000'000;

Setting kind_setting() {
  return {.name = "rule",
          .type = SettingType::choice,
          .help = "Each item of a contract says which rule it is, as in {rule: not_null, column: code}.",
          .choices = {kKindNames.begin(), kKindNames.end()},
          .required = true,
          .form = {.options = {{"column", "A column exists"},
                               {"not_null", "A column is never empty"},
                               {"unique", "No two rows have the same key"},
                               {"accepted_values", "Values come from a list"},
                               {"range", "Values lie in a range"},
                               {"pattern", "Values match a pattern"},
                               {"row_count", "The number of rows"},
                               {"freshness", "The data is recent"},
                               {"references", "Values exist in another table"},
                               {"expression", "A condition in SQL holds"}}}};
}

Settings own_settings(Kind kind) {
  using enum SettingType;
  const Setting column{.name = "column",
                       .help = "The column that the rule is about.",
                       .required = true,
                       .form = {.picks = Picks::columns}};
  switch (kind) {
    case Kind::column:
      return {
          column,
          {.name = "type", .help = "text, int64, float64, decimal, decimal(p,s), boolean, date, timestamp or time."}};
    case Kind::not_null: return {column};
    case Kind::unique:
      return {{.name = "columns",
               .type = text_list,
               .help = "The columns that identify a row.",
               .required = true,
               .form = {.picks = Picks::columns}}};
    case Kind::accepted_values:
      return {column, {.name = "values", .type = text_list, .help = "The values it may hold.", .required = true}};
    case Kind::range:
      return {column,
              {.name = "min", .help = "The least number, or the earliest date or time."},
              {.name = "max", .help = "The greatest number, or the latest date or time."}};
    case Kind::pattern:
      return {column, {.name = "regex", .help = "What each whole value must match, in RE2 syntax.", .required = true}};
    case Kind::row_count:
      return {{.name = "min", .type = integer, .help = "The fewest rows.", .most = kMostRows},
              {.name = "max", .type = integer, .help = "The most rows.", .most = kMostRows},
              {.name = "max_drop_percent", .help = "How many in a hundred of the current version's rows may go."}};
    case Kind::freshness:
      return {{.name = "column",
               .help = "A column of dates. Without one, the rule is about the last successful run.",
               .form = {.picks = Picks::columns}},
              {.name = "max_age_hours", .help = "How old the latest date, or that run, may be.", .required = true}};
    case Kind::references:
      return {column,
              {.name = "datasource",
               .help = "The datasource that must hold each value.",
               .required = true,
               .form = {.picks = Picks::datasources}},
              {.name = "target", .help = "Its column, if that has another name."}};
    default:
      return {{.name = "sql",
               .help = "A condition that each row must meet, in SQL.",
               .required = true,
               .form = {.multiline = true}}};
  }
}

Kind kind_of(const Json& name) {
  const std::string checked = check_value(kind_setting(), name);
  return static_cast<Kind>(std::ranges::find(kKindNames, checked) - kKindNames.begin());
}

std::string text_at(const Json& item, const char* key) {
  if (!item.contains(key)) return "";
  return item[key].is_string() ? item[key].get<std::string>() : item[key].dump();
}

std::optional<double> number_at(const Json& item, const char* key) {
  const auto number = parse_exact_number(text_at(item, key));
  return number ? std::optional(number->nearest) : std::nullopt;
}

void check_number(const Json& item, const char* key, double most) {
  const auto number = number_at(item, key);
  if (!item.contains(key) || (number && *number >= 0 && *number <= most)) return;
  fail_setting(key, fmt::format("cannot be {}.", in_quotes(text_at(item, key))),
               fmt::format("Give a number from 0 to {}.", most));
}

// What sort of value a bound is, and its place among those.
std::pair<int, double> bound_order(const Json& item, const char* key) {
  if (const auto number = number_at(item, key)) return {0, *number};
  if (const auto time = parse_iso_time(text_at(item, key))) {
    const bool is_whole_day = time->shape == IsoTime::Shape::date && std::string_view(key) == "max";
    return {time->shape == IsoTime::Shape::time ? 1 : 2, time->value + (is_whole_day ? kDay - 1 : 0)};
  }
  fail_setting(key, fmt::format("cannot be {}.", in_quotes(text_at(item, key))),
               "Give a number such as 0 or 12.5, a date such as 2026-01-31, or a time such as 08:30.");
}

void check_bounds(const Json& item) {
  std::vector<std::pair<int, double>> bounds;
  for (const char* key : {"min", "max"}) {
    if (item.contains(key)) bounds.push_back(bound_order(item, key));
  }
  if (bounds.empty() && !item.contains("max_drop_percent")) {
    fail_usage("missing_setting", "it sets no limit.",
               item["rule"] == "range" ? "Give min, max or both." : "Give min, max or max_drop_percent.");
  }
  if (bounds.size() == 2 && (bounds[0].first != bounds[1].first || bounds[0].second > bounds[1].second)) {
    fail_setting("max", "leaves no value between min and itself.",
                 "Give a max of the same sort, and no less than min.");
  }
}

void check_type(Json& item) {
  const std::string name = ascii_lower(trim(text_at(item, "type")));
  const std::optional<ColumnType> type = parse_type(name);
  if (name != "decimal" && (!type || type_name(*type) != exact_type_name(*type))) {
    fail_setting("type", fmt::format("cannot be {}.", in_quotes(text_at(item, "type"))),
                 fmt::format("It takes {}", require_setting(rule_settings(Kind::column), "type").help));
  }
  item["type"] = type ? type_name(*type) : name;
}

void check_parts(Kind kind, Json& item) {
  for (const auto& [key, value] : item.items()) {
    if (value.empty() || (value.is_string() && trim(value.get_ref<const std::string&>()).empty())) {
      fail_setting(key, "is empty.", std::string(require_setting(rule_settings(kind), key).help));
    }
  }
  if (kind == Kind::range || kind == Kind::row_count) check_bounds(item);
  check_number(item, "max_drop_percent", 100);
  check_number(item, "max_age_hours", kMostHours);
  if (item.contains("type")) check_type(item);
  if (kind != Kind::pattern) return;
  if (const auto mistake = regex_mistake(item["regex"])) {
    fail_setting("regex", fmt::format("is not a regular expression: {}.", *mistake),
                 "Write it in RE2 syntax, and in YAML between single quotes.");
  }
}

std::string describe_bounds(const Rule& rule) {
  if (rule.max.empty()) return "at least " + rule.min;
  return rule.min.empty() ? "at most " + rule.max : fmt::format("from {} to {}", rule.min, rule.max);
}

std::string describe_row_count(const Rule& rule) {
  std::vector<std::string> parts;
  if (!rule.min.empty() || !rule.max.empty()) parts.push_back("is " + describe_bounds(rule));
  if (rule.max_drop_percent) parts.push_back(fmt::format("drops by at most {}%", *rule.max_drop_percent));
  return "the number of rows " + join(parts, ", and ");
}

}  // namespace

const char* kind_name(Kind kind) { return kKindNames.at(static_cast<std::size_t>(kind)); }

std::vector<Kind> all_kinds() {
  std::vector<Kind> kinds;
  while (kinds.size() < kKindNames.size()) kinds.push_back(static_cast<Kind>(kinds.size()));
  return kinds;
}

Setting contract_setting() {
  return {.name = "contract",
          .type = SettingType::object_list,
          .help = "Rules that a new table must keep to be published, such as {rule: not_null, column: code}.",
          .needs = Needs::nothing,
          .affects = Affects::publishing,
          .form = {.shown = InForm::apart}};
}

const Settings& rule_settings(Kind kind) {
  static const std::vector<Settings> by_kind = [] {
    std::vector<Settings> all;
    for (const Kind each : all_kinds()) {
      Settings& settings = all.emplace_back(own_settings(each));
      settings.insert(settings.begin(), kind_setting());
      settings.push_back({.name = "severity",
                          .type = SettingType::choice,
                          .help = "Whether breaking it refuses the table, or only warns.",
                          .fallback = "error",
                          .choices = {"error", "warning"}});
    }
    return all;
  }();
  return by_kind.at(static_cast<std::size_t>(kind));
}

Json checked_rule(const Json& given) {
  if (!given.is_object() || !given.contains("rule")) {
    fail_usage("missing_setting", "the setting rule is missing.", std::string(kind_setting().help));
  }
  const Kind kind = kind_of(given["rule"]);
  Json item = given;
  if (kind == Kind::unique && item.contains("column") && !item.contains("columns")) {
    item["columns"] = given["column"];
    item.erase("column");
  }
  item = check_settings(rule_settings(kind), item);
  check_parts(kind, item);
  // YAML brings numbers as text. They go back to being numbers wherever that loses no digit.
  for (const char* key : {"min", "max", "max_drop_percent", "max_age_hours"}) {
    const Json number = Json::parse(text_at(item, key), nullptr, false);
    if (number.is_number() && number.dump() == text_at(item, key)) item[key] = number;
  }
  return item;
}

Rule read_rule(const Json& item) {
  using Texts = std::vector<std::string>;
  return {.kind = kind_of(item.at("rule")),
          .severity = text_at(item, "severity") == "warning" ? Severity::warning : Severity::error,
          .columns = item.contains("column") ? Texts{text_at(item, "column")} : item.value("columns", Texts()),
          .type = text_at(item, "type"),
          .values = item.value("values", Texts()),
          .min = text_at(item, "min"),
          .max = text_at(item, "max"),
          .regex = text_at(item, "regex"),
          .max_drop_percent = number_at(item, "max_drop_percent"),
          .max_age_hours = number_at(item, "max_age_hours").value_or(0),
          .target = text_at(item, item.contains("target") ? "target" : "column"),
          .sql = text_at(item, "sql"),
          .inputs = item.value("inputs", std::map<std::string, std::string>()),
          .item = item};
}

std::vector<Rule> rules_of(const Datasource& datasource) {
  std::vector<Rule> rules;
  rules.reserve(datasource.definition.contract.size());
  for (const Json& item : datasource.definition.contract) rules.push_back(read_rule(item));
  return rules;
}

std::string describe(const Rule& rule) {
  const std::string columns = list_quoted(rule.columns);
  switch (rule.kind) {
    case Kind::column: return columns + (rule.type.empty() ? " is a column" : " is a column of type " + rule.type);
    case Kind::not_null: return columns + " is never empty";
    case Kind::unique: return columns + (rule.columns.size() == 1 ? " is unique" : " are unique together");
    case Kind::accepted_values: return fmt::format("{} holds only {}", columns, list_quoted(rule.values, 10));
    case Kind::range: return fmt::format("{} is {}", columns, describe_bounds(rule));
    case Kind::pattern: return fmt::format("{} matches {}", columns, rule.regex);
    case Kind::row_count: return describe_row_count(rule);
    case Kind::freshness:
      return fmt::format("the {} is at most {} hours old",
                         columns.empty() ? "last successful run" : "latest " + columns, rule.max_age_hours);
    case Kind::references:
      return fmt::format("{} is found in {} of {}", columns, in_quotes(rule.target), rule.inputs.begin()->first);
    default: return std::string(trim(rule.sql));
  }
}

std::string finding_code(const Rule& rule) { return std::string("contract_") + kind_name(rule.kind); }

std::optional<Finding> overdue(const Datasource& datasource, const Rule& rule, Micros now) {
  if (rule.kind != Kind::freshness || !rule.columns.empty() || !datasource.last_refresh ||
      now - *datasource.last_refresh <= std::llround(rule.max_age_hours * kHour)) {
    return std::nullopt;
  }
  return Finding{rule.severity, "overdue",
                 fmt::format("the last successful run started at {}, more than {} hours ago.",
                             format_utc_timestamp(*datasource.last_refresh / kSecond * kSecond), rule.max_age_hours),
                 "Refresh it, and see to its schedule or to whatever makes its runs fail."};
}

std::optional<Finding> overdue(const Datasource& datasource, Micros now) {
  for (const Rule& rule : rules_of(datasource)) {
    if (auto late = overdue(datasource, rule, now)) return late;
  }
  return std::nullopt;
}

}  // namespace sheaf::contract
