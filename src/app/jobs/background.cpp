#include "app/jobs/background.h"

#include <functional>
#include <utility>

#include "app/datasources/health_messages.h"
#include "app/jobs/scheduler.h"
#include "outputs/notify/outbox.h"
#include "schedule/cron.h"
#include "store/job_table.h"

namespace sheaf {
namespace {

// It asks the wall clock every second instead of sleeping until a time, since that clock can jump.
std::jthread every_second(const LogLine& log, const char* part, std::function<void(const std::stop_token&)> step) {
  return std::jthread([log, part, step = std::move(step)](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      log_failure(log, part, [&] { step(stop); });
      try {
        system_clock().sleep(kSecond, stop);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the loop's condition sees the stop.
      }
    }
  });
}

}  // namespace

Background::Background(const std::shared_ptr<Home>& home, const LogLine& log)
    : zone_(schedule_timezone()), queue_(home, log) {
  scheduler_ = every_second(log, "the scheduler", [this, home, log, done = Micros{0}](const auto& /*stop*/) mutable {
    const Micros minute = home->clock().now() / kMinute;
    if (minute == done) return;
    fire_schedules(home, zone_, log);
    done = minute;
    queue_.wake();
    JobTable(*home).forget_old();
    notify::post_all_changes(*home);
  });
  notifier_ = every_second(log, "the notifier", [home, log](const std::stop_token& stop) {
    for (const Finding& problem : notify::send_due(*home, stop)) log(problem.message);
  });
}

}  // namespace sheaf
