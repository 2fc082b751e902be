// The second stage of a run: which rows the new table has, and in what order.
#pragma once

#include <vector>

#include "refresh/intake.h"

namespace sheaf {

struct Plan {
  std::vector<KnownFile> files;
  std::vector<PlannedPart> parts;  // In the order of the rows.
  Findings key_findings;

  const std::string& path_of(const PlannedPart& planned) const { return files[planned.stored.file].path; }
  std::vector<std::int64_t> rows_by_file() const;
  bool has_rows() const;
  // Whether `held` has the part's rows just as they are to be, origin columns included.
  bool is_stored_as(const PlannedPart& planned, const StackedPart& held) const;
};

// By the datasource's mode. Each found file is the file of the same index in the plan. A `refused` Error if rows that
// exist nowhere else cannot follow a change of settings.
Plan make_plan(const Work& work, const Intake& intake);

// For make_plan(), in the two append modes.
Plan plan_append(const Work& work, const Intake& intake);

// What the next manifest says of a found file.
KnownFile remember(const Work& work, const FoundFile& file);

// The names of the changed settings under which a file of the previous manifest would now be read differently.
std::vector<std::string> settings_changed_for(const Work& work, const KnownFile& file);

// Gives rows that cannot be read again the names and types that the settings now ask for. False if two of their
// columns would get one name.
bool follow_settings(PlannedPart& planned, const SheetSettings& settings);

}  // namespace sheaf
