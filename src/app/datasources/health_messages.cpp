#include "app/datasources/health_messages.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/datasources/health.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"
#include "history/column_changes.h"
#include "outputs/notify/outbox.h"
#include "store/snapshots.h"
#include "store/told_states.h"

namespace sheaf::notify {
namespace {

constexpr std::ptrdiff_t kFindingsInMessage = 10;

struct News {
  std::string_view event;
  std::string_view wording;  // It follows the datasource's name.
  Findings findings;
};

News news_of(const Health& health) {
  using enum Health::State;
  switch (health.state) {
    case schedule_off: return {"schedule_off", "has had its schedule switched off", health.causes};
    case failing: return {"failing", "is failing", health.causes};
    case refused: return {"refused", "had its new data refused", health.causes};
    case undelivered: return {"failing", "is failing to deliver", health.causes};
    case input_failing: return {"input_failing", "has an input that is failing", health.causes};
    case overdue: return {"overdue", "is overdue", health.causes};
    case paused: return {"paused", "is paused", health.causes};
    default: break;
  }
  // Changed columns and missing files have events of their own.
  Findings warnings = health.warnings;
  std::erase_if(warnings, [](const Finding& each) { return is_column_change(each) || !each.missing.is_null(); });
  return warnings.empty() ? News{"well", "is well again"} : News{"warning", "has warnings", std::move(warnings)};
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

void post_state(Home& home, const Datasource& datasource, News state) {
  if (const std::int64_t more = std::ssize(state.findings) - kFindingsInMessage; more > 0) {
    state.findings.resize(kFindingsInMessage);
    state.findings.push_back(make_notice("more_findings", fmt::format("there are {} more.", with_thousands(more)),
                                         "The datasource's page lists them.", {}, more));
  }
  std::set<std::string> reached;
  for (const std::string& name : datasource.definition.channels) {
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
  const std::optional<ToldState> told = told_state(catalog, id);
  if (!told) return;
  const Datasource datasource = catalog.datasource_by_id(id);
  const Health health = health_of(home, {datasource}).at(id);
  // Deliveries are recorded after their run. Until then it is too early to tell of a failure or a recovery.
  if (std::ranges::contains(health.causes, "delivery_behind", &Finding::code)) return;
  News news = news_of(health);
  const Findings problems = health.problems();
  const auto missing = std::ranges::find_if(problems, [](const Finding& each) { return !each.missing.is_null(); });
  const ToldState now{std::string(news.event), current_columns(catalog, datasource),
                      missing == problems.end() ? "" : Digest().add(json_line(missing->missing)).hex()};
  if (now == *told) return;
  Findings changes = lost_or_retyped(told->columns, now.columns);
  if (now.event != told->event) post_state(home, datasource, std::move(news));
  if (!changes.empty())
    post_state(home, datasource, {"columns_changed", "has lost or retyped a column", std::move(changes)});
  if (now.missing != told->missing) {
    post_state(home, datasource,
               missing == problems.end() ? News{"submissions", "has all its files"}
                                         : News{"submissions", "is missing files", {*missing}});
  }
  save_told_state(catalog, id, now);
  transaction.commit();
}

}  // namespace

void start_watching(Home& home, const Datasource& datasource) {
  Catalog& catalog = home.catalog();
  const std::vector<std::string>& names = datasource.definition.channels;
  if (names.empty()) return save_told_state(catalog, datasource.id, std::nullopt);
  for (const std::string& name : names) require_channel(catalog, name);
  if (told_state(catalog, datasource.id)) return;
  save_told_state(catalog, datasource.id, ToldState{"well", current_columns(catalog, datasource)});
}

void post_changes(Home& home, const Datasource& datasource) {
  if (!datasource.definition.channels.empty()) compare_with_told(home, datasource.id);
}

void post_all_changes(Home& home) {
  for (const Datasource& datasource : home.catalog().datasources_by_id(watched_datasource_ids(home.catalog()))) {
    mark_dead_runs(home, datasource);
    post_changes(home, datasource);
  }
}

}  // namespace sheaf::notify
