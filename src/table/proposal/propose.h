// Offers layouts for the first rows of some workbooks, by the rules of docs/reference/layouts.md.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/json.h"
#include "table/proposal/sampled_workbook.h"
#include "table/proposal/table_preview.h"
#include "table/read_settings.h"

namespace sheaf {

struct ProposedLayout {
  std::string words;
  Json settings;                              // Reading settings: the given ones, and those that are proposed.
  double likelihood = 0;                      // From 0 to 1; 0.5 for a clean table as it stands.
  bool is_plain = false;                      // The table's rows and columns are the sheet's.
  TablePreview preview;                       // Of the first sheet of the first sample.
  std::int64_t rows = 0;                      // In all the samples.
  Findings findings;                          // The warnings and notices that the samples gave.
  std::map<std::string, std::string> titles;  // The value of each title cell in the last sample, by its column.
};

// Up to three, the likeliest first. Each has been applied to all the samples without error. The reading settings among
// `given` bind them. If none holds, the result is empty, and `why_none` gets the errors of the likeliest.
std::vector<ProposedLayout> propose_layouts(std::span<SampledWorkbook* const> samples, const Json& given,
                                            Audience audience, const Effort& effort, Findings* why_none = nullptr);

}  // namespace sheaf
