#include "app/datasources/schedules.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/datasources/authors.h"
#include "base/text.h"
#include "schedule/cron.h"
#include "store/restore_state.h"
#include "store/schedules.h"
#include "store/worker_lease.h"

namespace sheaf {
namespace {

std::vector<std::string> firings_in_zone(const ScheduleState& state) {
  std::vector<std::string> times;
  times.reserve(state.next.size());
  for (const Micros firing : state.next) times.push_back(format_in_zone(firing, state.timezone));
  return times;
}

}  // namespace

void to_json(Json& json, const ScheduleState& state) {
  json = {{"cron", state.cron},
          {"timezone", state.timezone},
          {"state", state.switched_off ? "off"
                    : state.paused     ? "paused"
                    : state.waiting    ? "waiting"
                                       : "on"},
          {"next", firings_in_zone(state)}};
  if (const auto& reason = state.switched_off ? state.switched_off : state.waiting)
    json["findings"] = Findings{*reason};
}

std::map<std::string, ScheduleState> schedule_states(Home& home, std::span<const Datasource> datasources, int firings) {
  std::map<std::string, ScheduleState> states;
  if (std::ranges::none_of(datasources, &Definition::has_schedule, &Datasource::definition)) return states;
  const std::string zone = schedule_timezone();
  const std::optional<Finding> waiting = waiting_after_restore(home.catalog());
  const std::map<std::string, Finding> reasons = switched_off_reasons(home.catalog(), datasources);
  for (const Datasource& datasource : datasources) {
    if (!datasource.definition.has_schedule()) continue;
    ScheduleState& state = states[datasource.id] = {.cron = datasource.definition.schedule,
                                                    .timezone = zone,
                                                    .paused = datasource.schedule_paused,
                                                    .waiting = waiting};
    if (reasons.contains(datasource.id)) state.switched_off = reasons.at(datasource.id);
    if (state.paused || state.switched_off || state.waiting) continue;
    const Cron cron(state.cron);
    for (Micros from = home.clock().now(); std::ssize(state.next) < firings; from = state.next.back()) {
      state.next.push_back(cron.next_after(from, zone));
    }
  }
  return states;
}

Findings start_schedule(Home& home, const Datasource& datasource) {
  const std::string& cron = datasource.definition.schedule;
  const bool may_fire = datasource.definition.has_schedule() && !schedule_problem(home, datasource);
  if (!save_schedule(home.catalog(), {datasource.id, cron, home.clock().now()}, may_fire)) return {};

  const std::string subject = "the schedule of " + in_quotes(datasource.name);
  Findings findings;
  if (const ScheduleState state = schedule_states(home, {&datasource, 1}, kFiringsShown).at(datasource.id);
      !state.next.empty()) {
    findings.push_back(make_notice(
        "next_firings",
        fmt::format("{} fires next at {}.", subject, list_some(firings_in_zone(state), state.next.size())),
        fmt::format("These are times in {}. The server's APP__TIMEZONE decides the zone.", state.timezone)));
  }
  if (!is_server_running(home)) {
    findings.push_back(make_notice("schedule_needs_server",
                                   subject + " needs a server to fire it, and none is running.",
                                   "Keep a server running.")
                           .with_fix(action_fix("Start one", "serve")));
  }
  return findings;
}

}  // namespace sheaf
