#include "app/contracts/contracts.h"
#include "server/routes/route_table.h"

namespace sheaf::server {
namespace {

Reply answer_save_contract(Call& call) {
  std::optional<Json> expected;
  if (call.body.contains("expected")) expected.emplace(call.body["expected"]);
  return json_reply(save_contract(call.context(), call.name(), call.body["rules"], expected));
}

Reply answer_check_contract(Call& call) {
  std::optional<Json> draft;
  if (call.body.contains("rules")) draft.emplace(call.body["rules"]);
  return json_reply(check_contract(call.context(), call.name(), draft, call.effort()));
}

}  // namespace

RouteSet contract_routes() {
  return {
      "Contracts",
      {{"RuleVerdict",
        "{rule: string, description: string, severity: 'error'|'warning', status: 'passed'|'broken'|'unchecked',"
        " count: count, finding?: Finding,"
        " examples: {value: string, file?: string, sheet?: string, cell?: string, row?: count}[]}"},
       {"ContractCheck",
        "{datasource: string, version: ordinal, status: 'passed'|'failed', findings: Finding[], rules: "
        "RuleVerdict[]}"}},
      {{.method = "PUT",
        .path = "/datasources/{name}/contract",
        .id = "saveContract",
        .summary = "Replace the contract, from the next run on. No rules take it away.",
        .needs = "EDIT",
        .body = "{rules: object[], expected?: object[]}",
        .reply = "Change",
        .example = R"({"rules": [{"rule": "not_null", "column": "id"}]})",
        .answer = answer_save_contract},
       {.method = "POST",
        .path = "/datasources/{name}/contract/propose",
        .id = "proposeContract",
        .summary = "Rules that the current table keeps. Nothing is saved.",
        .needs = "VIEW",
        .only_reads = true,
        .reply = "{datasource: string, version: ordinal, contract: object[]}",
        .answer = [](Call& call) { return json_reply(propose_contract(call.context(), call.name(), call.effort())); }},
       {.method = "POST",
        .path = "/datasources/{name}/contract/check",
        .id = "checkContract",
        .summary = "Check the current table against its contract, or against `rules`, which takes EDIT.",
        .needs = "VIEW",
        .only_reads = true,
        .body = "{rules?: object[]}",
        .reply = "ContractCheck",
        .answer = answer_check_contract},
       {.method = "GET",
        .path = "/datasources/{name}/contract/odcs",
        .id = "exportContract",
        .summary = "The contract in the Open Data Contract Standard.",
        .needs = "VIEW",
        .reply = "object",
        .answer = [](Call& call) { return json_reply(export_contract(call.context(), call.name())); }}}};
}

}  // namespace sheaf::server
