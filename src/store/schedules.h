// When each schedule last fired, and whether it has switched itself off.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/finding.h"
#include "store/catalog.h"

namespace sheaf {

struct StoredSchedule {
  std::string datasource_id;
  std::string cron;
  Micros counted_from = 0;  // The next firing is the first after this.
};

// Those that have not switched themselves off.
std::vector<StoredSchedule> live_schedules(Catalog& catalog);

// An empty `cron` takes the schedule away. True if it counts anew from `counted_from`: it is new, has changed, or was
// off and `switch_on` is set.
bool save_schedule(Catalog& catalog, const StoredSchedule& schedule, bool switch_on);

// Makes it count from `now`. False if another process was quicker, or the schedule has been saved meanwhile.
bool count_anew(Catalog& catalog, const StoredSchedule& schedule, Micros now);

// A schedule switches itself off when its author may no longer refresh the datasource.
void switch_schedule_off(Catalog& catalog, const Datasource& datasource, const Finding& reason);
// Why it did, by ID, for those whose schedule is off.
std::map<std::string, Finding> switched_off_reasons(Catalog& catalog, std::span<const Datasource> datasources);

}  // namespace sheaf
