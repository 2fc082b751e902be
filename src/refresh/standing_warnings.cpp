#include "refresh/standing_warnings.h"

#include <algorithm>

#include "history/column_changes.h"

namespace sheaf {

void note_standing_warnings(const Work& work, const Findings& found, Manifest& manifest) {
  // Columns that change together with the settings are taken to be what the editor wanted.
  const bool is_wanted = work.request.accept || !work.has_same_source() || work.previous.shaping != manifest.shaping ||
                         work.previous.origin_columns != manifest.origin_columns;
  manifest.expected_columns = is_wanted ? manifest.columns : work.previous.expected_columns;
  Findings standing = found;
  // The run compared its columns with the last version's, and replaced a damaged snapshot if it got this far.
  std::erase_if(standing,
                [](const Finding& each) { return is_column_change(each) || each.code == "snapshot_damaged"; });
  for (const ColumnChange& change : column_changes(manifest.expected_columns, manifest.columns)) {
    standing.push_back(describe_change(change, false).with_fix(accept_fix("Accept the change")));
  }
  manifest.warnings = with_severity(std::move(standing), Severity::warning);
}

Findings warnings_after_forget(const Work& work, const Manifest& manifest, const std::string& forgotten) {
  const Manifest& previous = work.previous;
  Findings warnings = previous.warnings;
  std::erase_if(warnings, [&](const Finding& each) {
    const bool is_found_anew = std::ranges::contains(previous.findings, each) ||
                               std::ranges::contains(previous.key_findings, each) || each.code.starts_with("contract_");
    return is_found_anew || each.place.file == forgotten;
  });
  for (const Findings& more : {manifest.findings, manifest.key_findings, work.report.run.findings}) {
    append(warnings, more);
  }
  return warnings;
}

}  // namespace sheaf
