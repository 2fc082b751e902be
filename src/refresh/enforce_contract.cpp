#include "refresh/enforce_contract.h"

#include <algorithm>

#include "contract/check.h"
#include "contract/declare.h"

namespace sheaf {

void enforce_contract(const Work& work, Assembled& assembled, bool accepts_drop) {
  std::vector<contract::Rule> rules = contract::current_rules(work.home.catalog(), work.datasource);
  // This very run is what such a rule asks for.
  std::erase_if(rules, [](const auto& rule) { return rule.kind == contract::Kind::freshness && rule.columns.empty(); });
  if (rules.empty()) return;
  work.show("checking the contract");
  const contract::Subject subject{.home = work.home,
                                  .datasource = work.datasource,
                                  .path = assembled.table->path,
                                  .manifest = assembled.manifest,
                                  .now = work.now(),
                                  .rows_before = work.current.rows,
                                  .accepts_drop = accepts_drop,
                                  .rights = work.rights,
                                  .effort = work.request.effort};
  const bool is_same_table = !work.request.full && assembled.manifest.digest == work.previous.digest;
  std::vector<std::string>& kept = assembled.manifest.kept_rules;

  std::vector<contract::Rule> due;
  std::vector<std::optional<std::string>> fingerprints;
  for (contract::Rule& rule : rules) {
    // Freshness is lost as time passes.
    auto fingerprint = rule.kind == contract::Kind::freshness ? std::nullopt : rule_fingerprint(subject, rule);
    if (is_same_table && fingerprint && std::ranges::binary_search(work.previous.kept_rules, *fingerprint)) {
      kept.push_back(std::move(*fingerprint));
    } else {
      due.push_back(std::move(rule));
      fingerprints.push_back(std::move(fingerprint));
    }
  }

  Findings findings;
  const std::vector<contract::Verdict> verdicts = check_rules(subject, due);
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    if (const auto& finding = verdicts[i].finding) {
      findings.push_back(*finding);
    } else if (const auto& fingerprint = fingerprints[i]) {
      kept.push_back(*fingerprint);
    }
  }
  std::ranges::sort(kept);
  work.add_or_throw(std::move(findings), Failure::refused);
}

}  // namespace sheaf
