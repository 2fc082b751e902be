#include "app/jobs/scheduler.h"

#include <fmt/format.h>

#include "app/datasources/authors.h"
#include "schedule/cron.h"
#include "store/job_table.h"
#include "store/restore_state.h"
#include "store/schedules.h"

namespace sheaf {
namespace {

// Gives the reason if it queued nothing.
std::string_view queue_firing(const std::shared_ptr<Home>& home, const Datasource& datasource) {
  if (datasource.schedule_paused) return "skipped, since a rollback paused it";
  const std::optional<Context> author = find_author(*home, datasource);
  if (const std::optional<Finding> problem = schedule_problem(*home, datasource); problem || !author) {
    switch_schedule_off(home->catalog(), datasource,
                        make_error("schedule_switched_off",
                                   problem.value_or(author_gone(datasource)).message + " It has switched itself off.",
                                   "Give those rights back and save the schedule again, or have someone who has them "
                                   "take the datasource over."));
    return "switched off, since its author may no longer refresh it";
  }
  StoredJob job{{.datasource = datasource.name, .actor = fmt::format("schedule ({})", author->actor())}, datasource.id};
  return JobTable(*home).add(job) ? "" : "skipped, since a refresh is still waiting or under way";
}

void fire_if_due(const std::shared_ptr<Home>& home, const StoredSchedule& schedule, const std::string& zone, Micros now,
                 const LogLine& log) {
  Catalog& catalog = home->catalog();
  // A clock that is put back a little must not fire twice. One that was days ahead must not silence the schedule.
  if (schedule.counted_from > now + kDay) count_anew(catalog, schedule, now);
  if (Cron(schedule.cron).next_after(schedule.counted_from, zone) > now) return;
  auto transaction = catalog.begin();
  if (!count_anew(catalog, schedule, now)) return;
  const Datasource datasource = catalog.datasource_by_id(schedule.datasource_id);
  const std::string_view obstacle = queue_firing(home, datasource);
  transaction.commit();
  if (!obstacle.empty()) log(fmt::format("schedule of {}: {}", datasource.name, obstacle));
}

}  // namespace

void fire_schedules(const std::shared_ptr<Home>& home, const std::string& zone, const LogLine& log) {
  if (waiting_after_restore(home->catalog())) return;
  const Micros now = home->clock().now();
  for (const StoredSchedule& schedule : live_schedules(home->catalog())) {
    log_failure(log, "the scheduler", [&] { fire_if_due(home, schedule, zone, now, log); });
  }
}

}  // namespace sheaf
