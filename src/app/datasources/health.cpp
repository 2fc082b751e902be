#include "app/datasources/health.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <list>
#include <set>

#include "app/datasources/authors.h"
#include "base/text.h"
#include "contract/rule.h"
#include "definition/refresh_settings.h"
#include "schedule/cron.h"
#include "store/history.h"
#include "store/restore_state.h"
#include "store/schedules.h"

namespace sheaf {
namespace {

// A running server queues a firing within seconds.
constexpr Micros kScheduleGrace = 10 * kMinute;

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

  std::map<std::string, Health> run(const std::vector<Datasource>& datasources) && {
    add(datasources);
    for (const Datasource& datasource : datasources) examine(datasource.id);
    return std::move(results_);
  }

 private:
  // With the inputs of flows, at any distance.
  void add(const std::vector<Datasource>& datasources) {
    std::set<std::string> inputs;
    for (const Datasource& datasource : datasources) {
      for (const FlowInput& input : datasource.definition.inputs) inputs.insert(input.id);
      datasources_.emplace(datasource.id, &datasource);
    }
    standings_.merge(standings(home_.catalog(), datasources));
    author_problems_.merge(author_problems(home_, datasources));
    std::erase_if(inputs, [&](const std::string& id) { return datasources_.contains(id); });
    if (!inputs.empty()) add(inputs_.emplace_back(home_.catalog().datasources_by_id({inputs.begin(), inputs.end()})));
  }

  State examine(const std::string& id) {
    const auto [result, is_new] = results_.try_emplace(id);
    Health& health = result->second;
    if (!is_new || !datasources_.contains(id)) return health.state;
    const Datasource& datasource = *datasources_.at(id);
    const Standing& standing = standings_[id];
    health = first_trouble(datasource, standing);
    health.warnings = with_severity(standing.warnings, Severity::warning);
    if (!health.warnings.empty()) parse_refresh_settings(datasource).drop_accepted(health.warnings);
    if (health.state != State::healthy) return health.state;
    if (!health.warnings.empty()) health.state = State::warning;
    if (datasource.version == 0) health.state = State::never_refreshed;
    return health.state;
  }

  Health first_trouble(const Datasource& datasource, const Standing& standing) {
    if (auto entry = author_problems_.extract(datasource.id)) {
      Finding& problem = entry.mapped();
      return {problem.code.starts_with("schedule_") ? State::schedule_off : State::failing, {std::move(problem)}};
    }
    if (const std::optional<Run>& run = standing.last_refresh) {
      if (run->status == RunStatus::failed) return {State::failing, with_severity(run->findings, Severity::error)};
      if (run->status == RunStatus::refused) return {State::refused, with_severity(run->findings, Severity::error)};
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

  std::optional<Finding> missed_firing(const Datasource& datasource) {
    const auto schedule = schedules_.find(datasource.id);
    if (schedule == schedules_.end()) return std::nullopt;
    if (zone_.empty()) zone_ = schedule_timezone();
    const Micros from = std::max(schedule->second.counted_from, datasource.last_refresh.value_or(0));
    const Micros due = Cron(schedule->second.cron).next_after(from, zone_);
    if (due + kScheduleGrace > home_.clock().now()) return std::nullopt;
    return make_error("schedule_missed", fmt::format("its schedule did not fire at {}.", format_in_zone(due, zone_)),
                      "Schedules need a running server. Start one, and it catches up.");
  }

  Home& home_;
  std::optional<Finding> waiting_;
  std::map<std::string, StoredSchedule> schedules_;
  std::string zone_;  // Looked up when it is first needed.
  std::list<std::vector<Datasource>> inputs_;
  std::map<std::string, const Datasource*> datasources_;
  std::map<std::string, Finding> author_problems_;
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
