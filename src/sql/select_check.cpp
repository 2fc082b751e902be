#include "sql/select_check.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "base/utf8.h"
#include "sql/unpivot_stand_in.h"

namespace sheaf {
namespace {

constexpr std::size_t kMostSqlBytes = 256 << 10;
constexpr int kMostTreeDepth = 1'000;
constexpr std::string_view kTableFunctions[] = {"range", "generate_series", "unnest", "json_each", "json_tree"};
// These tell of the machine, plan SQL that is given as text, or cannot be interrupted.
constexpr std::string_view kBarredFunctions[] = {"current_setting", "getenv",   "pg_get_viewdef", "json_serialize_plan",
                                                 "write_log",       "sleep_ms", "pg_sleep"};

[[noreturn]] void refuse_sql(const std::string& message, std::string remedy) {
  fail("sql_refused", message, std::move(remedy));
}

// Walks DuckDB's parse tree. `defined` holds the names that WITH has given at that point.
class TableFinder {
 public:
  std::vector<std::string> tables;

  void visit(const Json& node, int depth) {
    if (!node.is_structured()) return;
    if (depth > kMostTreeDepth) refuse_sql("the SQL is nested too deeply.", "Split it into several flows.");
    const std::size_t outer = defined_.size();
    if (node.contains("cte_map")) {
      for (const Json& entry : node["cte_map"].at("map")) {
        visit(entry.at("value"), depth + 1);
        defined_.push_back(ascii_lower(text_at(entry, "key")));
      }
    }
    check_node(node);
    for (const auto& [key, child] : node.items()) {
      const bool recurs = key == "right" && text_at(node, "type") == "RECURSIVE_CTE_NODE";
      if (recurs) defined_.push_back(ascii_lower(text_at(node, "cte_name")));
      if (key != "cte_map") visit(child, depth + 1);
    }
    defined_.resize(outer);
  }

 private:
  static std::string text_at(const Json& node, const char* key) {
    return node.contains(key) && node[key].is_string() ? node[key].get<std::string>() : "";
  }

  void check_node(const Json& node) {
    const std::string type = text_at(node, "type");
    if (type == "BASE_TABLE") add_table(node);
    if (type == "SHOW_REF" && !text_at(node, "table_name").empty()) {
      refuse_sql("the SQL is not a SELECT.", "The tables are the datasources that you may view.");
    }
    const std::string function = text_at(type == "TABLE_FUNCTION" ? node.at("function") : node, "function_name");
    if (type == "TABLE_FUNCTION" ? !std::ranges::contains(kTableFunctions, ascii_lower(function))
                                 : std::ranges::contains(kBarredFunctions, ascii_lower(function))) {
      refuse_sql(
          fmt::format("the function {} is not allowed.", in_quotes(function)),
          "SQL reads datasources by their names, and no files or settings. To use a file, make it a datasource.");
    }
  }

  void add_table(const Json& node) {
    const std::string name = text_at(node, "table_name");
    if (const std::string schema = text_at(node, "schema_name"); !schema.empty()) {
      refuse_sql(fmt::format("{} is not the name of a datasource.", schema + "." + name),
                 R"(Put the whole name in double quotes: "Operations/stock", "stock.2026".)");
    }
    const auto is_same = [&](const std::string& known) { return equals_ascii_case(known, name); };
    if (std::ranges::none_of(defined_, is_same) && std::ranges::none_of(tables, is_same)) tables.push_back(name);
  }

  std::vector<std::string> defined_;
};

Json serialized_tree(SqlSession& session, const std::string& sql) {
  std::string tree;
  session.run(fmt::format("SELECT json_serialize_sql({})", sql_text(sql)), [&](const arrow::RecordBatch& batch) {
    tree = static_cast<const arrow::StringArray&>(*batch.column(0)).GetView(0);
  });
  // A number past the range of a double is written as Infinity, which is not JSON.
  Json parsed = Json::parse(tree, nullptr, false);
  if (parsed.is_discarded()) fail_sql("a number in it is too large");
  return parsed;
}

bool is_unwritable(const Json& tree) { return tree.value("error_type", "") == "serialization"; }

Json parse_tree(SqlSession& session, const std::string& sql) {
  Json tree = serialized_tree(session, sql);
  if (!is_unwritable(tree)) return tree;
  Json stand_in = serialized_tree(session, unpivot_stand_in(sql));
  return stand_in.value("error_type", "") == "parser" ? tree : stand_in;
}

}  // namespace

bool is_parsed(SqlSession& session, const std::string& sql) { return !parse_tree(session, sql).value("error", true); }

void fail_sql(std::string message) {
  // What follows points into the statement as Sheaf wrapped it.
  message = trim(message.substr(0, message.find("\n\nLINE ")));
  std::ranges::replace(message, '\n', ' ');
  const bool has_ending = message.ends_with('.') || message.ends_with('?') || message.ends_with('!');
  fail("sql_error", fmt::format("the SQL failed: {}{}", message, has_ending ? "" : "."),
       "Correct it. The dialect is DuckDB's: names go in double quotes, and text in single quotes.");
}

std::vector<std::string> check_select(SqlSession& session, const std::string& sql) {
  if (sql.size() > kMostSqlBytes) {
    refuse_sql(fmt::format("the SQL is longer than {} bytes.", with_thousands(kMostSqlBytes)),
               "Put long lists of values in a datasource, and join it.");
  }
  if (sql.contains('\0') || !is_utf8(sql)) fail_sql("it is not UTF-8 text");
  const Json tree = parse_tree(session, sql);
  if (tree.value("error_type", "") == "parser") fail_sql(tree.at("error_message"));
  if (is_unwritable(tree)) {
    refuse_sql("the list of an UNPIVOT holds an expression that Sheaf cannot check.",
               "List names, COLUMNS('pattern') or * EXCLUDE (names) there, and compute anything else in a subquery.");
  }
  if (tree.value("error", true) || tree.at("statements").size() != 1) {
    refuse_sql("the SQL is not one single SELECT.",
               "Give one SELECT, and no other statement. A PIVOT must list its values with IN.");
  }
  TableFinder finder;
  finder.visit(tree["statements"], 0);
  return std::move(finder.tables);
}

}  // namespace sheaf
