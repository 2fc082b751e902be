// The layouts that are worth trying on one sheet.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "table/proposal/sampled_workbook.h"
#include "table/read_settings.h"

namespace sheaf::proposal {

// What stays the same while layouts are proposed.
struct Task {
  const Json& given;
  Audience audience;
  bool has_other_files = false;
  const Effort& effort;

  // The given settings, and those of `proposed` that they leave open.
  Json bind(const Json& proposed) const;
  ReadSettings parse(const Json& proposed) const { return parse_read_settings(bind(proposed), audience); }
};

struct Candidate {
  Json settings;
  double likelihood = 0;
  std::string table;                          // The same for all layouts of one table.
  bool is_plain = false;                      // The table's rows and columns are the sheet's.
  bool takes_all = false;                     // Doubts about what lies under the table are to be accepted.
  std::vector<std::string> labels;            // The columns that must not be made numbers.
  std::map<std::string, std::string> titles;  // The value of each title cell, by its column.
  bool leads_table = false;                   // It is the likeliest layout of its table.
  std::string digest;                         // Of what it gives, once it has been tried.
};

struct SheetCandidates {
  std::vector<Candidate> candidates;
  std::size_t cells = 0;  // Of its first table.
  std::string signature;  // The same for sheets that are laid out alike.
};

// `place` holds the setting `sheet`, unless the given settings or the default choose it.
SheetCandidates candidates_for(SampledWorkbook& workbook, const Json& place, const Task& task, bool is_stacked);

}  // namespace sheaf::proposal
