#include "outputs/lineage_event.h"

#include <fmt/format.h>

#include <set>

#include "base/text.h"
#include "connectors/connection.h"
#include "definition/source_types.h"
#include "net/url.h"
#include "store/manifest.h"
#include "store/snapshots.h"

namespace sheaf {
namespace {

constexpr const char* kProducer = "urn:sheaf";

Json facet(const char* name, const char* version, const Json& fields) {
  Json json = {
      {"_producer", kProducer},
      {"_schemaURL", fmt::format("https://openlineage.io/spec/facets/{1}/{0}.json#/$defs/{0}", name, version)}};
  json.update(fields);
  return json;
}

const char* event_type(RunStatus status) {
  switch (status) {
    case RunStatus::running: return "START";
    case RunStatus::succeeded:
    case RunStatus::unchanged: return "COMPLETE";
    case RunStatus::cancelled: return "ABORT";
    default: return "FAIL";
  }
}

// A UUID of version 7, as OpenLineage recommends: the start in milliseconds, then the 16 digits of the run's ID.
std::string run_uuid(const Run& run) {
  const std::string time = fmt::format("{:012x}", run.started_at / 1000);
  return fmt::format("{}-{}-7{}-800{}-{}", time.substr(0, 8), time.substr(8), run.id.substr(0, 3), run.id.substr(3, 1),
                     run.id.substr(4));
}

Json dataset(const std::string& space, const std::string& name) { return {{"namespace", space}, {"name", name}}; }

DatasetName dataset_of(const Datasource& datasource, const StoreAddress& address, const KnownFile& file,
                       const std::string& sheet) {
  const SourceType& type = source_type_of(datasource);
  if (type.dataset) return type.dataset(address, {.id = file.id, .path = file.path}, sheet);
  return {fmt::format("{}://{}", type.name, percent_encode_path(datasource.name)), file.path};
}

StoreAddress source_address(Catalog& catalog, const Datasource& datasource) {
  if (datasource.connection_id.empty()) return {};
  const Connection connection = catalog.connection_by_id(datasource.connection_id);
  const ConnectionType& type = connection_type(connection.type);
  return type.address ? type.address(connection.settings) : StoreAddress();
}

// Only a run that completes knows which files, or which tab, it has read.
void add_source_datasets(Json& inputs, Home& home, const Datasource& datasource) {
  const StoreAddress address = source_address(home.catalog(), datasource);
  const Manifest manifest =
      read_manifest(stored_file(home, datasource, home.catalog().datasource_by_id(datasource.id).manifest));
  std::set<std::size_t> listed;
  for (const StoredPart& stored : manifest.parts) {
    if (!listed.insert(stored.file).second) continue;
    const KnownFile& file = manifest.files[stored.file];
    if (file.path.empty()) continue;
    const auto [space, name] = dataset_of(datasource, address, file, stored.part.sheet);
    inputs.push_back(dataset(space, name));
  }
}

Json flow_datasets(Catalog& catalog, const Datasource& flow, const std::string& space) {
  std::set<std::string> names;
  for (const FlowInput& input : flow.definition.inputs) names.insert(catalog.datasource_by_id(input.id).name);
  Json inputs = Json::array();
  for (const std::string& name : names) inputs.push_back(dataset(space, name));
  return inputs;
}

void describe_table(Json& output, const Datasource& datasource, const Version& version) {
  const Json descriptions = datasource.definition.column_descriptions;
  Json fields = Json::array();
  for (const Column& column : version.columns) {
    fields.push_back({{"name", column.name}, {"type", type_name(column.type)}});
    if (descriptions.contains(column.name)) fields.back()["description"] = descriptions[column.name];
  }
  output["facets"] = {
      {"schema", facet("SchemaDatasetFacet", "1-1-1", {{"fields", fields}})},
      {"version", facet("DatasetVersionDatasetFacet", "1-0-1", {{"datasetVersion", std::to_string(version.number)}})}};
  output["outputFacets"]["outputStatistics"] =
      facet("OutputStatisticsOutputDatasetFacet", "1-0-2", {{"rowCount", version.rows}});
}

Json error_facet(const Findings& findings) {
  constexpr std::size_t kMostErrors = 20;
  std::vector<std::string> lines;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::error && lines.size() < kMostErrors) lines.push_back(describe(finding));
  }
  return facet("ErrorMessageRunFacet", "1-0-1", {{"message", join(lines, "\n")}, {"programmingLanguage", "C++"}});
}

}  // namespace

Json lineage_event(Home& home, const Datasource& datasource, const Run& run, const std::string& space) {
  const std::string type = event_type(run.status);
  Json event = {{"eventType", type},
                {"eventTime", format_utc_timestamp(run.finished_at.value_or(run.started_at))},
                {"producer", kProducer},
                {"schemaURL", "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent"},
                {"run", {{"runId", run_uuid(run)}}},
                {"job", dataset(space, datasource.name)},
                {"inputs", flow_datasets(home.catalog(), datasource, space)},
                {"outputs", Json::array({dataset(space, datasource.name)})}};
  if (datasource.definition.has_sql()) {
    event["job"]["facets"]["sql"] = facet("SQLJobFacet", "1-0-1", {{"query", datasource.definition.sql}});
  }
  if (type == "FAIL") event["run"]["facets"]["errorMessage"] = error_facet(run.findings);
  if (type != "COMPLETE") return event;
  add_source_datasets(event["inputs"], home, datasource);
  describe_table(event["outputs"][0], datasource, History(home.catalog(), datasource).version(run.version));
  return event;
}

}  // namespace sheaf
