#include "app/datasources/health.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "app/datasources/authors.h"
#include "base/text.h"
#include "contract/rule.h"
#include "definition/refresh_settings.h"
#include "schedule/cron.h"
#include "store/history.h"
#include "store/manifest.h"
#include "store/restore_state.h"
#include "store/schedules.h"

namespace sheaf {
namespace {

// A running server queues a firing within seconds.
constexpr Micros kScheduleGrace = 10 * kMinute;

Findings errors_of(const Run& run) {
  Findings errors = run.findings;
  std::erase_if(errors, [](const Finding& finding) { return finding.severity != Severity::error; });
  return errors;
}

Findings delivery_problems(const Datasource& datasource, const std::optional<Run>& last) {
  const std::size_t destinations = datasource.definition.destinations.size();
  if (destinations == 0 || datasource.version == 0) return {};
  Findings problems;
  std::size_t delivered = 0;
  for (const Delivery& delivery : last ? last->deliveries : std::vector<Delivery>()) {
    if (delivery.status == RunStatus::failed) append(problems, delivery.findings);
    delivered += is_success(delivery.status) && delivery.version == datasource.version ? 1 : 0;
  }
  if (!problems.empty() || delivered >= destinations) return problems;
  return {make_warning("delivery_behind",
                       fmt::format("version {} has not reached every destination yet.", datasource.version),
                       "Unless a delivery is under way, refresh to deliver it.")};
}

class Examination {
 public:
  using State = Health::State;

  explicit Examination(Home& home) : home_(home), waiting_(waiting_after_restore(home.catalog())) {
    for (StoredSchedule& schedule : live_schedules(home.catalog())) {
      schedules_.emplace(std::string(schedule.datasource_id), std::move(schedule));
    }
  }

  // The results include the inputs of flows, at any distance.
  std::map<std::string, Health> run(std::vector<Datasource> next) && {
    std::vector<std::string> ids;
    for (std::set<std::string> inputs; !next.empty(); inputs.clear()) {
      for (Datasource& datasource : next) {
        for (const FlowInput& input : datasource.definition.inputs) inputs.insert(input.id);
        ids.push_back(datasource.id);
        datasources_.emplace(ids.back(), std::move(datasource));
      }
      std::erase_if(inputs, [&](const std::string& id) { return datasources_.contains(id); });
      next = inputs.empty() ? std::vector<Datasource>()
                            : home_.catalog().datasources_by_id({inputs.begin(), inputs.end()});
    }
    standings_ = standings(home_.catalog(), ids);
    for (const std::string& id : ids) examine(id);
    return std::move(results_);
  }

 private:
  State examine(const std::string& id) {
    const auto [result, is_new] = results_.try_emplace(id);
    Health& health = result->second;
    if (!is_new || !datasources_.contains(id)) return health.state;
    const Datasource& datasource = datasources_.at(id);
    const Standing& standing = standings_[id];
    health = first_trouble(datasource, standing);
    health.warnings = warnings_among(standing.warnings);
    if (!health.warnings.empty()) parse_refresh_settings(datasource).drop_accepted(health.warnings);
    if (health.state != State::healthy) return health.state;
    if (!health.warnings.empty()) health.state = State::warning;
    if (datasource.version == 0) health.state = State::never_refreshed;
    return health.state;
  }

  Health first_trouble(const Datasource& datasource, const Standing& standing) {
    if (auto problem = has_unattended_work(datasource) ? author_problem(home_, datasource) : std::nullopt) {
      return {problem->code.starts_with("schedule_") ? State::schedule_off : State::failing, {std::move(*problem)}};
    }
    if (const std::optional<Run>& run = standing.last_refresh) {
      if (run->status == RunStatus::failed) return {State::failing, errors_of(*run)};
      if (run->status == RunStatus::refused) return {State::refused, errors_of(*run)};
    }
    const bool is_automatic = datasource.definition.has_sql() || schedules_.contains(datasource.id);
    Findings undelivered = delivery_problems(datasource, standing.last_delivery);
    if (waiting_ && (schedules_.contains(datasource.id) || !undelivered.empty())) return {State::paused, {*waiting_}};
    if (!undelivered.empty()) return {State::undelivered, std::move(undelivered)};
    if (auto input = failing_input(datasource)) return {State::input_failing, {std::move(*input)}};
    if (auto late = contract::overdue(datasource, home_.clock().now())) return {State::overdue, {std::move(*late)}};
    if (datasource.schedule_paused && is_automatic) {
      return {State::paused,
              {make_warning("schedule_paused", "it was rolled back, and has not refreshed by itself since.",
                            "Refresh it by hand once its source is right, and it resumes.")}};
    }
    if (auto missed = missed_firing(datasource)) return {State::overdue, {std::move(*missed)}};
    return {};
  }

  std::optional<Finding> failing_input(const Datasource& flow) {
    for (const FlowInput& input : flow.definition.inputs) {
      // An input's own deliveries are nothing to its readers, and a pause is someone's choice.
      const State state = examine(input.id);
      if (state > State::overdue || state == State::undelivered) continue;
      // The flow's viewers may not be allowed to learn where the input is.
      const std::string name = input.name.contains('/') ? "one of its inputs" : "its input " + in_quotes(input.name);
      return make_error("input_failing", name + " is not being kept current, so this table may be out of date too.",
                        "Look at that datasource. The flow follows it again once it recovers.");
    }
    return std::nullopt;
  }

  std::optional<Finding> missed_firing(const Datasource& datasource) const {
    const auto schedule = schedules_.find(datasource.id);
    if (schedule == schedules_.end()) return std::nullopt;
    const std::string zone = schedule_timezone();
    const Micros from = std::max(schedule->second.counted_from, datasource.last_refresh.value_or(0));
    const Micros due = Cron(schedule->second.cron).next_after(from, zone);
    if (due + kScheduleGrace > home_.clock().now()) return std::nullopt;
    return make_error("schedule_missed", fmt::format("its schedule did not fire at {}.", format_in_zone(due, zone)),
                      "Schedules need a running server. Start one, and it catches up.");
  }

  Home& home_;
  std::optional<Finding> waiting_;
  std::map<std::string, StoredSchedule> schedules_;
  std::map<std::string, Datasource> datasources_;
  std::map<std::string, Standing> standings_;
  std::map<std::string, Health> results_;
};

}  // namespace

Findings Health::problems() const {
  Findings all = causes;
  append(all, warnings);
  return all;
}

const char* health_name(Health::State state) {
  constexpr std::array kNames = {"schedule_off", "failing", "refused", "undelivered", "input_failing",
                                 "overdue",      "paused",  "warning", "new",         "healthy"};
  return kNames.at(static_cast<std::size_t>(state));
}

std::map<std::string, Health> health_of(Home& home, const std::vector<Datasource>& datasources) {
  return Examination(home).run(datasources);
}

}  // namespace sheaf
