// What a run can do to a datasource. Each publishes a whole new version or leaves the old one.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/effort.h"
#include "base/error.h"
#include "history/submissions.h"
#include "store/history.h"
#include "store/home.h"
#include "store/input_rights.h"

namespace sheaf {

struct RunRequest {
  std::string actor;
  // Of a server. If its run has been committed already, by a worker that then went away, only its deliveries are made.
  std::string job;
  bool full = false;    // Read the unchanged files too.
  bool accept = false;  // Publish what schema_changes, or a change of settings, would have refused.
  Effort effort;
  // Optional. `total` is 0 for a step that has no parts.
  std::function<void(std::string_view label, std::int64_t done, std::int64_t total)> progress;
};

struct RunReport {
  std::string datasource;
  Run run;                                    // Its number is 0 if it was not recorded.
  std::optional<Failure> failure;             // Why it did not succeed.
  Findings known;                             // Found by the last successful run too, and so not among run.findings.
  std::vector<std::string> expansions;        // The path with its placeholders filled in.
  std::vector<RunReport> flows;               // Of the flows that were refreshed after it, in order.
  std::optional<SubmissionGrid> submissions;  // If it has variables, and got as far as listing its files.
  Json proved = Json::object();  // The settings that a first version's files prove, where the source saves them.
};

// Why the run, or else one of its deliveries, did not succeed.
std::optional<Failure> any_failure(const RunReport& report);

class RecordedRun;

void refresh(RecordedRun& run);

// Reads every file as a refresh would, and tells how that would end. It takes no lock and records nothing.
RunReport check(Home& home, const Datasource& datasource, const RunRequest& request, const InputRights& rights);

// Publishes a kept version again, with its manifest, and pauses the schedule.
void rollback(RecordedRun& run, std::int64_t version);

// Drops the rows that came from one file, named by its path or by its name where that is unique.
void forget(RecordedRun& run, const std::string& file);

}  // namespace sheaf
