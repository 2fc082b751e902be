#include "app/sql/dbt.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "app/audit.h"
#include "app/sql/dbt_nodes.h"
#include "app/sql/dbt_tests.h"
#include "app/turns.h"
#include "app/yaml.h"
#include "base/text.h"
#include "sql/sandbox.h"
#include "store/snapshot.h"
#include "writers/table_writers.h"

namespace sheaf {
namespace {

constexpr std::string_view kDbtProject = "name: sheaf\nprofile: sheaf\nconfig-version: 2\n";
constexpr std::string_view kDbtProfile = R"(sheaf:
  target: local
  outputs:
    local:
      type: duckdb
      path: warehouse.duckdb
      settings: {TimeZone: UTC}
)";

// Spelt so that both DuckDB and PostgreSQL take them.
std::string warehouse_type(ColumnType type) {
  switch (type.id) {
    case TypeId::int64: return "bigint";
    case TypeId::float64:
    case TypeId::duration: return "double precision";
    case TypeId::utc_timestamp: return "timestamptz";
    default: return type_name(type);
  }
}

std::string model_sql(const Context& context, const DbtNodes& nodes, const Datasource& flow, const Effort& effort) {
  std::vector<std::pair<std::string, const DbtNode*>> inputs;
  inputs.reserve(flow.definition.inputs.size());
  for (const FlowInput& input : flow.definition.inputs) inputs.emplace_back(input.name, nodes.find(input.id));
  const Turn turn = Turn::for_parsing(context);
  return fmt::format("{}select * from (\n{}\n) as flow\n", with_clause(inputs),
                     jinja_literal(trim(as_subquery(flow.definition.sql, effort))));
}

Json node_properties(const DbtNode& node, const DbtTests& tests) {
  const Definition& definition = node.datasource.definition;
  const auto& descriptions = definition.column_descriptions;
  Json properties = {{"name", node.name}};
  if (!definition.description.empty()) properties["description"] = jinja_literal(definition.description);
  if (!node.version) return properties;
  Json types = Json::object();
  Json columns = Json::array();
  for (const Column& column : node.version->columns) {
    Json& entry = columns.emplace_back(Json{{"name", jinja_literal(column.name)}, {"quote", true}});
    types[column.name] = entry["data_type"] = warehouse_type(column.type);
    if (descriptions.contains(column.name)) entry["description"] = jinja_literal(descriptions.at(column.name));
    if (tests.by_column.contains(column.name)) entry["data_tests"] = tests.by_column[column.name];
  }
  // Left to guess, dbt would make the number 123 of the code 00123.
  if (!definition.has_sql() && !node.relation)
    properties["config"] = {{"quote_columns", true}, {"column_types", std::move(types)}};
  properties["columns"] = std::move(columns);
  return properties;
}

// Adds a node to the group of its schema.
void add_source(Json& groups, const DbtNode& node, Json properties) {
  const Relation& relation = node.relation.value();
  const std::string name = dbt_source_name(node);
  Json& group = groups[name];
  group["name"] = name;
  if (relation.scan.empty()) {
    group.update({{"schema", jinja_literal(relation.schema)}, {"quoting", {{"schema", true}, {"identifier", true}}}});
    properties["identifier"] = jinja_literal(relation.table);
  } else {
    properties["config"]["meta"]["external_location"] = jinja_literal(relation.scan);
  }
  group["tables"].push_back(std::move(properties));
}

void warn_of_column_names(const DbtNode& seed, Findings& findings) {
  for (const Column& column : seed.version->columns) {
    if (is_plain_in_dbt(column.name)) continue;
    findings.push_back(make_warning(
        "dbt_column_name",
        fmt::format("dbt may fail on the seed {}, since a column's name holds a double quote or opens a Jinja tag.",
                    seed.name),
        "Give the column another name with the setting rename.", {.column = column.name}));
  }
}

// The CSV reader that most adapters use cannot be told to keep these.
void warn_of_null_texts(const DbtNode& seed, const TableFile& table, Findings& findings) {
  const std::vector<Column>& columns = table.columns();
  std::vector<std::int64_t> counts(columns.size());
  table.read(0, table.rows(), [&](const std::shared_ptr<arrow::RecordBatch>& batch) {
    for (int i = 0; i < batch->num_columns(); ++i) {
      if (columns[i].type.id != TypeId::text) continue;
      const auto& texts = static_cast<const arrow::StringArray&>(*batch->column(i));
      for (std::int64_t row = 0; row < texts.length(); ++row) {
        const std::string_view text = texts.GetView(row);
        if (text.size() == 4 && equals_ascii_case(text, "null")) ++counts[i];
      }
    }
  });
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (counts[i] == 0) continue;
    findings.push_back(make_warning("dbt_null_text",
                                    fmt::format(R"(dbt may load the text "null" as no value, in {} of the seed {}.)",
                                                count_of(counts[i], "row"), seed.name),
                                    "If it means no value, list it in the setting null_values.",
                                    {.column = columns[i].name}, counts[i]));
  }
}

}  // namespace

DbtReport make_dbt_project(const Context& context, const std::string& sources, const DbtFileSink& sink,
                           const Effort& effort) {
  const auto add_text = [&](const std::string& path, std::string_view text) {
    sink(path, [&](const ByteSink& bytes) { bytes(text); });
  };

  DbtReport report;
  const DbtNodes nodes(context, sources, report.findings);
  std::vector<AuditObject> taken;
  for (const DbtNode& node : nodes.all()) {
    if (!node.relation && !node.datasource.definition.has_sql())
      taken.push_back({node.datasource.id, node.datasource.name});
  }
  audit_objects(context, "dbt.export", std::move(taken));
  add_text("dbt_project.yml", kDbtProject);
  add_text("profiles.yml", kDbtProfile);
  Json seeds = Json::array();
  Json models = Json::array();
  Json source_groups = Json::object();
  for (const DbtNode& node : nodes.all()) {
    const DbtTests tests = dbt_tests(nodes, node, report.findings);
    report.tests += tests.count;
    for (const auto& [name, sql] : tests.queries) add_text(fmt::format("tests/sheaf/{}.sql", name), sql);
    if (node.relation) {
      add_source(source_groups, node, node_properties(node, tests));
      ++report.sources;
      continue;
    }
    (node.datasource.definition.has_sql() ? models : seeds).push_back(node_properties(node, tests));
    if (node.datasource.definition.has_sql()) {
      add_text(fmt::format("models/sheaf/{}.sql", node.name), model_sql(context, nodes, node.datasource, effort));
      continue;
    }
    const Turn turn = Turn::for_download(context, node.version->columns.size(), OutputFormat::csv, effort.stop);
    const TableFile table(Snapshot(context.home(), node.datasource, node.version->number).path());
    warn_of_column_names(node, report.findings);
    warn_of_null_texts(node, table, report.findings);
    sink(fmt::format("seeds/sheaf/{}.csv", node.name),
         [&](const ByteSink& bytes) { write_csv(table, {.raw = true}, bytes, effort); });
  }
  if (!source_groups.empty()) {
    Json groups = Json::array();
    for (Json& group : source_groups) groups.push_back(std::move(group));
    add_text("models/sheaf/sources.yml", yaml_text({{"version", 2}, {"sources", groups}}) + "\n");
  }
  report.seeds = std::ssize(seeds);
  report.models = std::ssize(models);
  for (const auto& [kind, list] : {std::pair("seeds", &seeds), std::pair("models", &models)}) {
    if (list->empty()) continue;
    add_text(fmt::format("{}/sheaf/schema.yml", kind), yaml_text({{"version", 2}, {kind, *list}}) + "\n");
  }
  return report;
}

}  // namespace sheaf
