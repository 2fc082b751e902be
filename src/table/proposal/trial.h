// Applies a candidate to the samples, and mends its settings by what that shows.
#pragma once

#include <optional>
#include <span>

#include "table/proposal/candidates.h"
#include "table/proposal/table_preview.h"

namespace sheaf::proposal {

struct Trial {
  std::vector<KeptParts::Kept> parts;
  Findings findings;

  bool failed() const { return has_error(findings); }
  std::int64_t rows() const;
  // The same for two layouts that give the same values.
  std::string digest() const;
};

// Reads the samples under these settings. What makes a file bad is among the findings, and ends the trial.
Trial run_trial(std::span<SampledWorkbook* const> samples, const Json& proposed, const Task& task);

// Nothing if the candidate cannot be made to hold on all the samples. Lowers its likelihood for each flaw that stays.
std::optional<Trial> prove_candidate(std::span<SampledWorkbook* const> samples, Candidate& candidate, const Task& task);

}  // namespace sheaf::proposal
