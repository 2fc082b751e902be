#include "outputs/notify/changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/file.h"
#include "base/text.h"
#include "outputs/notify/outbox.h"
#include "refresh/column_changes.h"
#include "refresh/contract/rule.h"
#include "store/schedules.h"
#include "store/snapshots.h"

namespace sheaf::notify {
namespace {

constexpr std::ptrdiff_t kFindingsInMessage = 10;

struct State {
  std::string_view event;
  std::string_view wording;  // It follows the datasource's name.
  Findings findings;
};

State failing(Findings findings) { return {"failing", "is failing", std::move(findings)}; }
State refused(Findings findings) { return {"refused", "had its new data refused", std::move(findings)}; }

// Nothing if the last refresh went well. One that was cancelled says nothing either way.
std::optional<State> trouble_of_last_refresh(Home& home, const Datasource& datasource, const std::string& told) {
  const auto last = home.catalog().database().run(
      "SELECT number FROM runs WHERE datasource_id = $1 AND action = 'refresh' "
      "AND status NOT IN ('running', 'cancelled') ORDER BY number DESC LIMIT 1",
      {datasource.id});
  if (last.empty()) return std::nullopt;
  Run run = History(home.catalog(), datasource).run(last.front().integer(0));
  if (run.status == RunStatus::refused) return refused(std::move(run.findings));
  if (run.status == RunStatus::failed) return failing(std::move(run.findings));
  Findings undelivered;
  for (Delivery& delivery : run.deliveries) {
    if (delivery.status == RunStatus::failed) append(undelivered, std::move(delivery.findings));
  }
  if (!undelivered.empty()) return State{"failing", "is failing to deliver", std::move(undelivered)};
  // Deliveries are recorded after the run. Until they are, it is too early to say that all is well.
  const bool is_delivering = std::ranges::contains(run.deliveries, RunStatus::cancelled, &Delivery::status) ||
                             (run.deliveries.empty() && !datasource.settings.value("destinations", Json()).empty());
  if (is_delivering && told == "failing") return failing({});
  if (is_delivering && told == "refused") return refused({});
  return std::nullopt;
}

// The cause goes before its effect: a datasource that is failing is not also told as overdue.
State current_state(Home& home, const Datasource& datasource, const std::string& told) {
  if (auto reason = switched_off_reason(home.catalog(), datasource)) {
    return {"schedule_off", "has had its schedule switched off", {std::move(*reason)}};
  }
  if (auto trouble = trouble_of_last_refresh(home, datasource, told)) return std::move(*trouble);
  if (auto late = contract::overdue(datasource, home.clock().now()))
    return {"overdue", "is overdue", {std::move(*late)}};
  return {"well", "is well again"};
}

std::vector<Column> current_columns(Catalog& catalog, const Datasource& datasource) {
  return datasource.version == 0 ? std::vector<Column>() : History(catalog, datasource).version().columns;
}

Findings lost_or_retyped(const std::vector<Column>& before, const std::vector<Column>& after) {
  Findings findings;
  for (const ColumnChange& change : column_changes(before, after)) {
    Finding finding = describe_change(change, false);
    if (!change.old_type.empty() && finding.severity != Severity::notice) findings.push_back(std::move(finding));
  }
  return findings;
}

void post_state(Home& home, const Datasource& datasource, State state) {
  if (const std::int64_t more = std::ssize(state.findings) - kFindingsInMessage; more > 0) {
    state.findings.resize(kFindingsInMessage);
    state.findings.push_back(make_notice("more_findings", fmt::format("there are {} more.", with_thousands(more)),
                                         "The datasource's last run lists them.", {}, more));
  }
  std::set<std::string> reached;
  for (const std::string& name : channels_of(datasource)) {
    const Channel channel = require_channel(home.catalog(), name);
    if (!reached.insert(channel.name).second) continue;
    post(home.catalog(), channel,
         {random_hex(12), std::string(state.event), datasource.name,
          fmt::format("{} {}", datasource.name, state.wording), home.clock().now(), state.findings});
  }
}

void compare_with_told(Home& home, const std::string& id) {
  Catalog& catalog = home.catalog();
  auto transaction = catalog.begin();
  const auto told = catalog.database().run("SELECT state, column_list FROM told_states WHERE datasource_id = $1", {id});
  if (told.empty()) return;
  const Datasource datasource = catalog.datasource_by_id(id);
  const State state = current_state(home, datasource, told[0].text(0));
  const std::vector<Column> columns = current_columns(catalog, datasource);
  const std::string column_list = json_line(columns_to_json(columns));
  if (state.event == told[0].text(0) && column_list == told[0].text(1)) return;
  if (state.event != told[0].text(0)) post_state(home, datasource, state);
  if (Findings changes = lost_or_retyped(columns_from_json(Json::parse(told[0].text(1))), columns); !changes.empty()) {
    post_state(home, datasource, {"columns_changed", "has lost or retyped a column", std::move(changes)});
  }
  catalog.database().run("UPDATE told_states SET state = $2, column_list = $3 WHERE datasource_id = $1",
                         {id, state.event, column_list});
  transaction.commit();
}

}  // namespace

std::vector<std::string> channels_of(const Datasource& datasource) {
  return datasource.settings.value("notify", std::vector<std::string>());
}

void start_watching(Home& home, const Datasource& datasource) {
  Catalog& catalog = home.catalog();
  const std::vector<std::string> names = channels_of(datasource);
  if (names.empty()) {
    catalog.database().run("DELETE FROM told_states WHERE datasource_id = $1", {datasource.id});
    return;
  }
  for (const std::string& name : names) require_channel(catalog, name);
  catalog.database().run("INSERT INTO told_states VALUES ($1, 'well', $2) ON CONFLICT DO NOTHING",
                         {datasource.id, json_line(columns_to_json(current_columns(catalog, datasource)))});
}

void post_changes(Home& home, const Datasource& datasource) {
  if (!channels_of(datasource).empty()) compare_with_told(home, datasource.id);
}

void post_all_changes(Home& home) {
  std::vector<std::string> ids;
  for (const SqlRow& row : home.catalog().database().run("SELECT datasource_id FROM told_states")) {
    ids.push_back(row.text(0));
  }
  for (const Datasource& datasource : home.catalog().datasources_by_id(ids)) {
    mark_dead_runs(home, datasource);
    post_changes(home, datasource);
  }
}

}  // namespace sheaf::notify
