#include "app/contracts/contracts.h"

#include <fmt/format.h>

#include "app/audit.h"
#include "app/contracts/odcs.h"
#include "app/datasources/authors.h"
#include "app/datasources/contract_rights.h"
#include "app/datasources/datasources.h"
#include "app/datasources/hidden_inputs.h"
#include "app/permissions.h"
#include "app/turns.h"
#include "contract/declare.h"
#include "contract/propose.h"
#include "store/snapshot.h"

namespace sheaf {
namespace {

struct CurrentTable {
  CurrentTable(const Context& context, const Datasource& datasource, const Effort& effort)
      : snapshot(context.home(), datasource, 0, effort.stop),
        manifest(snapshot.manifest()),
        rights(author_rights(context.home(), datasource)),
        subject{.home = context.home(),
                .datasource = datasource,
                .path = snapshot.path(),
                .manifest = manifest,
                .now = context.home().clock().now(),
                .rows_before = snapshot.version().rows,
                .rights = rights,
                .effort = effort} {}

  Snapshot snapshot;
  Manifest manifest;
  InputRights rights;
  contract::Subject subject;
};

Json example_json(const contract::Example& example) {
  Json json = {{"value", example.value}};
  if (!example.place.file.empty()) json["file"] = example.place.file;
  if (!example.place.sheet.empty()) json["sheet"] = example.place.sheet;
  if (!example.place.cell.empty()) json["cell"] = example.place.cell;
  if (example.row != 0) json["row"] = example.row;
  return json;
}

Json verdict_json(const contract::Rule& rule, const contract::Verdict& verdict) {
  const char* fault = verdict.unchecked ? "unchecked" : "broken";
  Json json = {{"rule", kind_name(rule.kind)},
               {"description", describe(rule)},
               {"severity", severity_name(rule.severity)},
               {"status", verdict.finding ? fault : "passed"},
               {"count", verdict.finding ? verdict.finding->count : 0},
               {"examples", Json::array()}};
  if (verdict.finding) json["finding"] = *verdict.finding;
  for (const contract::Example& example : verdict.examples) json["examples"].push_back(example_json(example));
  return json;
}

}  // namespace

Json propose_contract(const Context& context, const std::string& name, const Effort& effort) {
  const Datasource datasource = permitted_datasource(context, name, Capability::view);
  const Turn turn = Turn::for_view(context, effort.stop);
  const CurrentTable table(context, datasource, effort);
  const std::int64_t version = table.snapshot.version().number;
  audit_read(context, datasource.name, fmt::format("contract proposal for version {}", version));
  return {{"datasource", datasource.name}, {"version", version}, {"contract", propose(table.subject)}};
}

Json check_contract(const Context& context, const std::string& name, const std::optional<Json>& draft,
                    const Effort& effort) {
  Datasource datasource = permitted_datasource(context, name, draft ? Capability::edit : Capability::view);
  if (draft) {
    const Json bound = with_bound_contract(context, datasource.name, {{"contract", *draft}}, datasource);
    datasource.definition.contract = bound.value("contract", std::vector<Json>());
    datasource.author_id = context.user().id;
  }
  const Turn turn = Turn::for_query(context, effort.stop);
  const CurrentTable table(context, datasource, effort);
  const std::vector<contract::Rule> rules = contract::current_rules(context.catalog(), datasource);
  const std::vector<contract::Verdict> verdicts = check_rules(table.subject, rules);
  Findings findings;
  Json results = Json::array();
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (const auto& finding = verdicts[i].finding) findings.push_back(*finding);
    results.push_back(verdict_json(rules[i], verdicts[i]));
  }
  audit_read(context, datasource.name, fmt::format("contract check of version {}", table.snapshot.version().number));
  const HiddenInputs hidden(context, datasource);
  hidden.hide(findings);
  hidden.hide(results);
  return {{"datasource", datasource.name},
          {"version", table.snapshot.version().number},
          {"status", has_error(findings) ? "failed" : "passed"},
          {"findings", findings},
          {"rules", results}};
}

Change save_contract(const Context& context, const std::string& name, const Json& rules,
                     const std::optional<Json>& expected) {
  const std::string whole_name = permitted_datasource(context, name, Capability::edit).name;
  DatasourceEdit edit{.settings = {{"contract", check_value(contract::contract_setting(), rules)}}};
  if (expected) edit.expected["contract"] = *expected;
  return edit_datasource(context, whole_name, edit);
}

Json export_contract(const Context& context, const std::string& name) {
  const Datasource datasource = permitted_datasource(context, name, Capability::view);
  const Version current = datasource.version == 0 ? Version() : History(context.catalog(), datasource).version();
  Json document = odcs_document(datasource, contract::current_rules(context.catalog(), datasource), current.columns);
  HiddenInputs(context, datasource).hide(document);
  return document;
}

}  // namespace sheaf
