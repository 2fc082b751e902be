// One recorded run, from its rights to its deliveries. Rights are checked while the run holds the datasource's lock, so
// they apply to the datasource that it works on. Failures are reported, not thrown.
#pragma once

#include <functional>
#include <string>

#include "app/context.h"
#include "refresh/refresh.h"

namespace sheaf {

struct RunAction {
  std::string name;                       // "refresh", "rollback" or "forget".
  std::string detail;                     // For the audit log.
  std::function<void(RecordedRun&)> act;  // A function of refresh.h.
};

// What a user needs to start the action of this name.
void require_run(const Context& context, const Datasource& datasource, const std::string& action, bool accept);

// For a user who asks for it. A request without an actor takes the context's.
RunReport run_for_user(const Context& context, const std::string& name, const RunAction& action, RunRequest request);

// For a schedule, or a flow that follows its inputs. It has the author's rights, and never undoes a rollback.
RunReport refresh_unattended(Home& home, const Datasource& datasource, const RunRequest& request);

// The report of a run that was turned away before it began.
RunReport unstarted_report(const std::string& name, const Error& error);

}  // namespace sheaf
