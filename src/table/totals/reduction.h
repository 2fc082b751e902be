// Replaces each total that can be proved, and its lines, by one entry, until none is left.
#pragma once

#include <span>
#include <vector>

#include "table/totals/evidence_rule.h"

namespace sheaf {

struct ReductionRules {
  std::span<const PlaceFacts> places;
  bool complete = false;  // No more lines will come.
  bool long_table = false;
  bool with_terms = false;
  ByKind<bool> wary;
  ByKind<std::size_t> proved_before;
};

struct Reduction {
  std::vector<Entry> entries;
  std::vector<Total> totals;
  // The figures of those totals that were let pass as averages, each as the fault that it would otherwise be.
  std::vector<Total> averages;
  std::vector<std::uint32_t> summed;  // The place of each of their figures that is a sum.
  ByKind<std::size_t> proved;
  ByKind<bool> wary;
};

// Tries totals below their lines and above them, and takes the reading that explains the most.
Reduction reduce(const std::vector<Entry>& entries, ReductionRules rules);

}  // namespace sheaf
