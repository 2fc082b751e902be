#pragma once

#include <bitset>
#include <string>
#include <string_view>

#include "base/calendar.h"

namespace sheaf {

// A five-field cron expression.
class Cron {
 public:
  // A usage error unless it is one, and fires on some day.
  explicit Cron(std::string_view schedule);

  // The first firing after `instant`, by the clocks of the IANA time zone `zone`. A time that daylight saving skips
  // fires as the gap ends. One that it repeats fires the first time only, unless the schedule takes every hour.
  Micros next_after(Micros instant, const std::string& zone) const;

 private:
  bool takes_day(std::int32_t day) const;
  Micros first_match_from(Micros wall_time) const;

  std::bitset<60> minutes_, hours_, days_, months_, weekdays_;
  bool either_day_ = false;  // Both kinds of day are restricted, and then either will do.
};

// APP__TIMEZONE, or else the machine's. An unknown one is a usage error.
std::string schedule_timezone();

// `2026-03-30T07:00:00+02:00`
std::string format_in_zone(Micros instant, const std::string& zone);

}  // namespace sheaf
