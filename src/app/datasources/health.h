// Whether a table can be trusted now. This is a state of the table and not of its last run: a problem stands until it
// is cured or accepted. Lists, the API, metrics, notifications and the web app all take it from here.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/finding.h"
#include "store/home.h"

namespace sheaf {

struct Health {
  // Causes come before their effects, and the first that applies counts.
  enum class State {
    schedule_off,   // Its author may no longer refresh it.
    failing,        // The last refresh failed, or the next one must.
    refused,        // The last refresh was refused.
    undelivered,    // A destination lacks the current version.
    input_failing,  // It is a flow, and an input is not being kept current.
    overdue,        // It is older than its contract allows, or its schedule has not fired.
    paused,         // By a rollback or a restore.
    warning,
    never_refreshed,
    healthy,
  };

  State state = State::healthy;
  Findings causes;    // Of the states before `warning`.
  Findings warnings;  // Those that stand, whatever the state.

  // The causes, then the warnings.
  Findings problems() const;
};

// As lists and JSON show it. A table that was never refreshed is "new".
const char* health_name(Health::State state);

// By their IDs. It checks no rights: hide what a viewer may not see with HiddenInputs.
std::map<std::string, Health> health_of(Home& home, const std::vector<Datasource>& datasources);

}  // namespace sheaf
