#include "app/operations/backup.h"
#include "server/routes/route_table.h"
#include "store/restore_state.h"

namespace sheaf::server {
namespace {

Reply answer_restore_state(Call& call) {
  const std::optional<Finding> waiting = waiting_after_restore(call.context().catalog());
  return json_reply({{"waiting", waiting.has_value()}, {"findings", waiting ? Findings{*waiting} : Findings()}});
}

Reply answer_resume(Call& call) {
  resume(call.context());
  return {};
}

}  // namespace

RouteSet restore_routes() {
  return {"After a restore",
          {{"RestoreState", "{waiting: boolean, findings: Finding[]}"}},
          {{.method = "GET",
            .path = "/restore",
            .id = "showRestore",
            .summary = "Whether schedules and deliveries wait after a restore.",
            .needs = "user",
            .reply = "RestoreState",
            .answer = answer_restore_state},
           {.method = "POST",
            .path = "/restore/resume",
            .id = "resumeAfterRestore",
            .summary = "Let schedules and deliveries go on.",
            .needs = "administrator",
            .status = 204,
            .answer = answer_resume}}};
}

}  // namespace sheaf::server
