#include "app/sql/dbt_tests.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "contract/rule.h"
#include "contract/rule_sql.h"
#include "sql/sandbox.h"
#include "sql/sql_session.h"

namespace sheaf {
namespace {

using contract::Kind;
using contract::Rule;

// A rule may spell it in another letter case, which a quoted name does not forgive.
const Column* dbt_column(const DbtNode& node, const std::string& name) {
  if (!node.version) return nullptr;
  const std::vector<Column>& columns = node.version->columns;
  const auto found =
      std::ranges::find(columns, fold_case(trim(name)), [](const Column& c) { return fold_case(c.name); });
  return found == columns.end() ? nullptr : &*found;
}

std::string column_sql(const DbtNode& node, const std::string& name) {
  const Column* column = dbt_column(node, name);
  return jinja_literal(sql_name(column != nullptr ? column->name : name));
}

class RuleQuery {
 public:
  RuleQuery(const DbtNodes& nodes, const DbtNode& node, const Rule& rule) : nodes_(nodes), node_(node), rule_(rule) {}

  // Gives what breaks the rule. Empty if dbt cannot tell.
  std::string sql() const {
    if (std::ranges::any_of(rule_.inputs, [&](const auto& input) { return !input_node(input.second); })) return "";
    std::vector<std::string> names;
    names.reserve(rule_.columns.size());
    for (const std::string& name : rule_.columns) names.push_back(column_sql(node_, name));
    const std::string columns = join(names, ", ");
    switch (rule_.kind) {
      case Kind::column: return select(columns, "where false");
      case Kind::not_null: return rows_where(columns + " is null");
      case Kind::unique:
        return select(columns, fmt::format("where {} is not null\ngroup by {} having count(*) > 1",
                                           join(names, " is not null and "), columns));
      case Kind::accepted_values: return rows_where(fmt::format("{} not in ({})", columns, values()));
      case Kind::range: return rows_where(outside_bounds(columns, rule_));
      case Kind::pattern:
        return rows_where(
            fmt::format("cast({} as text) !~ {}", columns, jinja_literal(sql_text(whole_value_pattern(rule_)))));
      case Kind::row_count:
        if (rule_.min.empty() && rule_.max.empty()) return "";
        return select("count(*) as row_count", "having " + outside_bounds("count(*)", rule_));
      case Kind::freshness: return columns.empty() ? "" : too_old(columns);
      case Kind::references: return strangers(columns);
      default: return expression();
    }
  }

 private:
  const DbtNode* input_node(const std::string& id) const { return id.empty() ? &node_ : nodes_.find(id); }

  std::string select(const std::string& list, const std::string& tail) const {
    return fmt::format("select {} from {}\n{}\n", list, dbt_ref(node_), tail);
  }

  std::string rows_where(const std::string& condition) const { return select("*", "where " + condition); }

  std::string values() const {
    std::vector<std::string> literals;
    literals.reserve(rule_.values.size());
    for (const std::string& value : rule_.values) literals.push_back(jinja_literal(sql_text(value)));
    return join(literals, ", ");
  }

  std::string too_old(const std::string& column) const {
    const Column* known = dbt_column(node_, rule_.columns.front());
    // A date is as young as the end of its day.
    const bool is_day = known != nullptr && known->type.id == TypeId::date;
    return select(fmt::format("max({}) as latest", column),
                  fmt::format("having max({0}) is null or max({0}){1} < current_timestamp - interval '{2:.0f} seconds'",
                              column, is_day ? " + 1" : "", rule_.max_age_hours * 3600));
  }

  std::string strangers(const std::string& column) const {
    const DbtNode& other = *input_node(rule_.inputs.begin()->second);
    return rows_where(fmt::format(
        "{0} is not null and cast({0} as text) not in (select cast({1} as text) from {2} where {1} is not null)",
        column, column_sql(other, rule_.target), dbt_ref(other)));
  }

  std::string expression() const {
    std::vector<std::pair<std::string, const DbtNode*>> inputs;
    inputs.reserve(rule_.inputs.size());
    for (const auto& [name, id] : rule_.inputs) inputs.emplace_back(name, input_node(id));
    // A window function cannot stand in a WHERE clause.
    return with_clause(inputs) +
           fmt::format("select * from (select *, (\n{}\n) as _keeps_rule from {}) as verdicts\nwhere not _keeps_rule\n",
                       jinja_literal(trim(rule_.sql)), dbt_ref(node_));
  }

  const DbtNodes& nodes_;
  const DbtNode& node_;
  const Rule& rule_;
};

// dbt's own accepted_values and relationships do not escape what they are given, so those are queries too.
const Column* column_for_own_test(const DbtNode& node, const Rule& rule) {
  if ((rule.kind != Kind::not_null && rule.kind != Kind::unique) || rule.columns.size() != 1) return nullptr;
  const Column* column = dbt_column(node, rule.columns.front());
  return column != nullptr && is_plain_in_dbt(column->name) ? column : nullptr;
}

}  // namespace

DbtTests dbt_tests(const DbtNodes& nodes, const DbtNode& node, Findings& findings) {
  DbtTests tests;
  int number = 0;
  for (const Rule& rule : contract::rules_of(node.datasource)) {
    const char* kind = contract::kind_name(rule.kind);
    const std::string name = fmt::format("{}__{}_{}", node.name, ++number, kind);
    const char* severity = rule.severity == Severity::error ? "error" : "warn";
    const std::string sql = RuleQuery(nodes, node, rule).sql();
    if (sql.empty() || rule.max_drop_percent) {
      findings.push_back(
          make_notice("dbt_rule_left_out",
                      fmt::format("dbt cannot test {}rule {} of {}: {}.", sql.empty() ? "" : "all of ", number,
                                  in_quotes(node.datasource.name), contract::describe(rule)),
                      "It needs earlier runs, or a table that is not in the project. Sheaf still checks it."));
    }
    if (sql.empty()) continue;
    ++tests.count;
    if (const Column* column = column_for_own_test(node, rule)) {
      tests.by_column[column->name].push_back({{kind, {{"name", name}, {"config", {{"severity", severity}}}}}});
    } else {
      tests.queries[name] = fmt::format("{{{{ config(severity='{}') }}}}\n{}", severity, sql);
    }
  }
  return tests;
}

}  // namespace sheaf
