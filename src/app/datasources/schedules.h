// What the catalog knows of a datasource's schedule. app/jobs/scheduler.h fires it.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/finding.h"
#include "store/home.h"

namespace sheaf {

// On saving, and in the details of a datasource.
inline constexpr int kFiringsShown = 5;

struct ScheduleState {
  std::string cron;
  std::string timezone;
  bool paused = false;                  // By a rollback.
  std::optional<Finding> switched_off;  // Why.
  std::optional<Finding> waiting;       // After a restore.
  std::vector<Micros> next;             // None unless it is on.
};

// cron, timezone, state (on, paused, waiting or off), next, and for the last two its findings.
void to_json(Json& json, const ScheduleState& state);

// By ID, for those that have a schedule, each with its next `firings`. It checks no rights.
std::map<std::string, ScheduleState> schedule_states(Home& home, std::span<const Datasource> datasources, int firings);

// For whoever saves a datasource, in the same transaction. A new or changed schedule counts from now, and one that had
// switched itself off is on again if its author has the rights. The notices give its next firings, and say if no server
// runs.
Findings start_schedule(Home& home, const Datasource& datasource);

}  // namespace sheaf
