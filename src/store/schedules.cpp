#include "store/schedules.h"

namespace sheaf {

std::vector<StoredSchedule> live_schedules(Catalog& catalog) {
  std::vector<StoredSchedule> schedules;
  for (const SqlRow& row :
       catalog.database().run("SELECT datasource_id, cron, counted_from FROM schedules WHERE switched_off = ''")) {
    schedules.push_back({row.text(0), row.text(1), row.integer(2)});
  }
  return schedules;
}

bool save_schedule(Catalog& catalog, const StoredSchedule& schedule, bool switch_on) {
  const auto& [id, cron, counted_from] = schedule;
  catalog.database().run(
      "DELETE FROM schedules WHERE datasource_id = $1 AND (cron <> $2 OR (switched_off <> '' AND $3 = 1))",
      {id, cron, std::int64_t{switch_on}});
  if (cron.empty()) return false;
  return catalog.database().gives_row(
      "INSERT INTO schedules (datasource_id, cron, counted_from, switched_off) VALUES ($1, $2, $3, '') "
      "ON CONFLICT DO NOTHING RETURNING cron",
      {id, cron, counted_from});
}

bool count_anew(Catalog& catalog, const StoredSchedule& schedule, Micros now) {
  return catalog.database().gives_row(
      "UPDATE schedules SET counted_from = $3 WHERE datasource_id = $1 AND counted_from = $2 RETURNING cron",
      {schedule.datasource_id, schedule.counted_from, now});
}

void switch_schedule_off(Catalog& catalog, const Datasource& datasource, const Finding& reason) {
  catalog.database().run("UPDATE schedules SET switched_off = $2 WHERE datasource_id = $1",
                         {datasource.id, json_line(reason)});
}

std::map<std::string, Finding> switched_off_reasons(Catalog& catalog, std::span<const Datasource> datasources) {
  std::vector<std::string> ids;
  for (const Datasource& datasource : datasources) {
    if (datasource.definition.has_schedule()) ids.push_back(datasource.id);
  }
  std::map<std::string, Finding> reasons;
  if (ids.empty()) return reasons;
  for (const SqlRow& row : catalog.database().run(
           "SELECT datasource_id, switched_off FROM schedules WHERE switched_off <> '' AND datasource_id IN " +
           sql_id_list(ids))) {
    reasons.emplace(row.text(0), Json::parse(row.text(1)).get<Finding>());
  }
  return reasons;
}

}  // namespace sheaf
