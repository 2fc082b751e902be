#include "schedule/cron.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <stdexcept>

#include "base/environment.h"
#include "base/error.h"
#include "base/setting.h"
#include "base/text.h"

namespace sheaf {
namespace {

struct CronField {
  const char* noun;
  int least;
  int most;
  std::string_view names;  // Of the values from `least` up.
};

constexpr std::array<CronField, 5> kCronFields = {{
    {"minute", 0, 59, ""},
    {"hour", 0, 23, ""},
    {"day of the month", 1, 31, ""},
    {"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"},
    {"day of the week", 0, 7, "sun mon tue wed thu fri sat"},
}};

using CronValues = std::bitset<60>;

[[noreturn]] void refuse_schedule(const std::string& problem) {
  fail_setting("schedule", problem,
               "Give minute, hour, day of the month, month and day of the week: \"0 7 * * 1-5\" is 07:00 on weekdays.");
}

[[noreturn]] void refuse_cron_item(const CronField& field, std::string_view item) {
  refuse_schedule(
      fmt::format("has {} as its {}, which goes from {} to {}.", in_quotes(item), field.noun, field.least, field.most));
}

int cron_value(const CronField& field, std::string_view text, std::string_view item) {
  const std::vector<std::string> names = split(field.names, ' ');
  const auto named = std::ranges::find(names, ascii_lower(text));
  const auto value =
      !text.empty() && named != names.end() ? field.least + (named - names.begin()) : parse_integer(text);
  if (!value || *value < field.least || *value > field.most) refuse_cron_item(field, item);
  return static_cast<int>(*value);
}

// `*`, `5`, `1-5`, `mon-fri`, each with or without `/step`.
void add_cron_item(const CronField& field, std::string_view item, CronValues& values) {
  const std::size_t slash = item.find('/');
  const bool has_step = slash != std::string_view::npos;
  const std::string_view range = item.substr(0, slash);
  const std::int64_t step = has_step ? parse_integer(item.substr(slash + 1)).value_or(0) : 1;
  int first = field.least;
  int last = field.most;
  if (range != "*") {
    const std::size_t dash = range.find('-');
    first = cron_value(field, range.substr(0, dash), item);
    if (dash != std::string_view::npos) last = cron_value(field, range.substr(dash + 1), item);
    if (dash == std::string_view::npos && !has_step) last = first;
    if (&field == &kCronFields.back() && last == 0 && first > 0) last = 7;  // Sunday ends a range as 7.
  }
  if (step < 1 || step > field.most + 1 || last < first) refuse_cron_item(field, item);
  for (std::int64_t value = first; value <= last; value += step) values.set(value);
}

bool has_a_date(const CronValues& days, const CronValues& months) {
  constexpr int kLeapYear = 2024;
  for (int month = 1; month <= 12; ++month) {
    for (int day = 1; day <= days_in_month(kLeapYear, month); ++day) {
      if (months[month] && days[day]) return true;
    }
  }
  return false;
}

// A stretch of time in which a zone's clocks are not moved.
struct ZoneEra {
  Micros offset;
  Micros end;
};

ZoneEra zone_era(const std::string& zone, Micros instant) {
  using std::chrono::seconds;
  constexpr seconds kNever(days_from_civil({9999, 1, 1}) * (kDay / kSecond));
  if (zone == "UTC") return {0, kNever.count() * kSecond};
  const auto info = std::chrono::locate_zone(zone)->get_info(std::chrono::sys_seconds(seconds(instant / kSecond)));
  return {info.offset.count() * kSecond, std::min(info.end.time_since_epoch(), kNever).count() * kSecond};
}

// Whether the clocks have shown this time before, and were put back since.
bool is_repeated_time(const std::string& zone, Micros instant, Micros offset) {
  const ZoneEra earlier = zone_era(zone, instant - kDay);
  return earlier.offset > offset && instant < earlier.end + earlier.offset - offset;
}

}  // namespace

Cron::Cron(std::string_view schedule) {
  std::string spaced(schedule);
  std::ranges::replace(spaced, '\t', ' ');
  std::vector<std::string> words = split(trim(spaced), ' ');
  std::erase(words, "");
  if (words.size() != kCronFields.size()) {
    refuse_schedule(fmt::format("has {}, and needs five.", count_of(std::ssize(words), "field")));
  }
  const std::array values = {&minutes_, &hours_, &days_, &months_, &weekdays_};
  for (std::size_t field = 0; field < words.size(); ++field) {
    for (const std::string& item : split(words[field], ',')) add_cron_item(kCronFields[field], item, *values[field]);
  }
  if (weekdays_[7]) weekdays_.set(0);
  either_day_ = !words[2].starts_with('*') && !words[4].starts_with('*');
  if (!either_day_ && !has_a_date(days_, months_)) refuse_schedule("never fires: its months have no such day.");
}

bool Cron::takes_day(std::int32_t day) const {
  constexpr int kThursday = 4;  // 1970-01-01
  const CivilDate date = civil_from_days(day);
  const bool by_date = days_[date.day];
  const bool by_weekday = weekdays_[(day + kThursday) % 7];
  return months_[date.month] && (either_day_ ? by_date || by_weekday : by_date && by_weekday);
}

// `wall_time` is a whole minute.
Micros Cron::first_match_from(Micros wall_time) const {
  while (true) {
    if (!takes_day(day_of(wall_time))) {
      wall_time += kDay - wall_time % kDay;
    } else if (!hours_[wall_time % kDay / kHour]) {
      wall_time += kHour - wall_time % kHour;
    } else if (!minutes_[wall_time % kHour / kMinute]) {
      wall_time += kMinute;
    } else {
      return wall_time;
    }
  }
}

Micros Cron::next_after(Micros instant, const std::string& zone) const {
  const bool every_hour = hours_.count() == 24;
  ZoneEra era = zone_era(zone, instant);
  Micros from = instant - instant % kMinute + kMinute;
  while (true) {
    const Micros wall_time = first_match_from(from + era.offset);
    const Micros firing = wall_time - era.offset;
    if (firing >= era.end) {
      from = era.end;
      era = zone_era(zone, from);
      if (wall_time < from + era.offset) return from;  // The clocks jump over it.
    } else if (every_hour || !is_repeated_time(zone, firing, era.offset)) {
      return firing;
    } else {
      from = firing + kMinute;
    }
  }
}

std::string schedule_timezone() {
  const std::optional<std::string> chosen = environment_text("APP__TIMEZONE");
  if (chosen == "UTC") return *chosen;
  try {
    return std::string((chosen ? std::chrono::locate_zone(*chosen) : std::chrono::current_zone())->name());
  } catch (const std::runtime_error&) {
    if (!chosen) return "UTC";  // As the system itself does when no zone is set.
    fail_usage("bad_environment", fmt::format("APP__TIMEZONE is {}, which is no known time zone.", in_quotes(*chosen)),
               "Give an IANA name such as Europe/Rome, in that letter case.");
  }
}

std::string format_in_zone(Micros instant, const std::string& zone) {
  const Micros offset = zone_era(zone, instant).offset;
  const Micros minutes = std::abs(offset) / kMinute;
  return fmt::format("{}{}{:02}:{:02}", format_timestamp(instant + offset), offset < 0 ? '-' : '+', minutes / 60,
                     minutes % 60);
}

}  // namespace sheaf
