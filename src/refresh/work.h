// What the stages of one run share. They are, in order: intake.h finds the files and reads those that changed, plan.h
// decides which rows the new table has, assemble.h writes it, and recorded_run.h publishes it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/error.h"
#include "definition/refresh_settings.h"
#include "refresh/planned_part.h"
#include "refresh/refresh.h"
#include "store/manifest.h"

namespace sheaf {

struct Work {
  Home& home;
  const Datasource& datasource;
  const RunRequest& request;
  RunReport& report;  // The stages add their findings and counts as they go, so that a failure has them too.
  InputRights rights;
  std::string scratch_folder;
  RefreshSettings settings;
  Version current;                        // The one being served. Its number is 0 before the first.
  Manifest previous;                      // Empty before the first version.
  std::shared_ptr<StoredTable> snapshot;  // The table that `previous` describes.

  Micros now() const { return report.run.started_at; }
  void add(Finding finding) const { report.run.findings.push_back(std::move(finding)); }
  // With an error among them, they end the run.
  void add_or_throw(Findings findings, Failure failure) const {
    if (has_error(findings)) throw Error(failure, std::move(findings));
    append(report.run.findings, std::move(findings));
  }
  bool keeps_old_rows() const { return settings.mode != Mode::snapshot; }
  bool replaces_by_key() const { return settings.mode == Mode::append_by_key; }
  // Whether `doubt` was accepted, for this run or in accept_findings.
  bool accepts(Finding doubt) const {
    doubt.severity = Severity::warning;
    Findings left = {std::move(doubt)};
    settings.drop_accepted(left);
    return request.accept || left.empty();
  }
  // For a table that may be wrong, where only a person can tell. `label` words the fix that goes on all the same.
  void refuse_unless_accepted(Finding doubt, std::string label) const {
    if (accepts(doubt)) return;
    throw Error(Failure::refused, std::move(doubt).with_fix(accept_fix(std::move(label))));
  }
  bool has_same_source() const { return previous.source == settings.source; }
  void show(const std::string& label, std::size_t done = 0, std::size_t total = 0) const {
    if (request.progress) request.progress(label, static_cast<std::int64_t>(done), static_cast<std::int64_t>(total));
  }
};

}  // namespace sheaf
