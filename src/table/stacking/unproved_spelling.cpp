#include "table/stacking/unproved_spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"

namespace sheaf {
namespace {

// For each value that was proved, the first that proved it.
using Provers = std::map<std::string, std::string>;

template <class Proof>
Provers find_provers(PartList parts, std::span<const Spelling> earlier, Proof proof) {
  Provers provers;
  for (const StackedPart* part : parts) {
    if (const std::string value = proof(part->part.spelling); !value.empty()) provers.try_emplace(value, part->path());
  }
  for (const Spelling& spelling : earlier) {
    if (const std::string value = proof(spelling); !value.empty())
      provers.try_emplace(value, "the table's last version");
  }
  return provers;
}

const char* spelling_words(const std::string& value) {
  if (value == "dmy") return "the day first (31/12)";
  if (value == "mdy") return "the month first (12/31)";
  return value == "." ? "decimal points (1,234.5)" : "decimal commas (1.234,5)";
}

Finding spelling_doubt(Finding finding, const char* setting, const Provers& provers) {
  std::vector<std::string> proofs;
  finding.fixes.clear();
  for (const auto& [value, prover] : provers) {
    proofs.push_back(fmt::format("{} has {}", prover, spelling_words(value)));
    // Where the files differ, a setting for all of them would spoil some.
    finding.fixes.push_back({fmt::format("Read {}", spelling_words(value)),
                             {{setting, value}},
                             provers.size() == 1 ? FixScope::datasource : FixScope::file});
  }
  finding.severity = Severity::error;
  finding.message += fmt::format(" Elsewhere {}, but this file may come from another sender.", list_some(proofs));
  finding.remedy = provers.size() == 1
                       ? fmt::format(
                             "If it is written the same way, set {} to {}. If not, set it for this file alone, "
                             "under overrides.",
                             setting, in_quotes(provers.begin()->first))
                       : fmt::format("Set {} for this file, under overrides.", setting);
  return finding;
}

}  // namespace

Findings unproved_spellings(PartList parts, std::span<const Spelling> earlier) {
  const Provers orders = find_provers(parts, earlier, [](const Spelling& each) { return each.date_order; });
  const Provers separators = find_provers(parts, earlier, [](const Spelling& each) { return each.decimal_separator; });
  // Commas between fields suggest decimal points, but not once a file of the same kind has had decimal commas.
  const Provers quoted_commas = find_provers(parts, earlier, [](const Spelling& each) {
    return std::string(each.between_commas && each.decimal_separator == "," ? "," : "");
  });
  Findings doubts;
  for (const StackedPart* part : parts) {
    Findings own;
    for (const Finding& finding : part->part.findings) {
      if (finding.code == "ambiguous_date" && !orders.empty())
        own.push_back(spelling_doubt(finding, "date_order", orders));
      // A file that proves a separator elsewhere is in doubt for a reason of its own, which the others do not settle.
      if (finding.code == "ambiguous_number" && !separators.empty() && part->part.spelling.decimal_separator.empty())
        own.push_back(spelling_doubt(finding, "decimal_separator", separators));
    }
    if (const std::string& column = part->part.spelling.assumed_column; !column.empty() && !quoted_commas.empty()) {
      const std::string message =
          fmt::format("nothing shows whether the points in column {} part decimals or thousands.", in_quotes(column));
      own.push_back(spelling_doubt(make_error("ambiguous_number", message, "", {.column = column}), "decimal_separator",
                                   separators));
    }
    locate(own, part->path(), part->part.sheet);
    append(doubts, std::move(own));
  }
  return doubts;
}

}  // namespace sheaf
