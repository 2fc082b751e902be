// Dates as plain numbers. Cells are converted by the million, and <chrono> is slow to compile in every folder.
#pragma once

#include <cstdint>
#include <string>

namespace sheaf {

// Microseconds: since 1970-01-01 for an instant, since midnight for a time of day, or a length of time.
using Micros = std::int64_t;

inline constexpr Micros kMillisecond = 1000;
inline constexpr Micros kSecond = 1000 * kMillisecond;
inline constexpr Micros kMinute = 60 * kSecond;
inline constexpr Micros kHour = 60 * kMinute;
inline constexpr Micros kDay = 24 * kHour;

struct CivilDate {
  int year = 1970;
  int month = 1;
  int day = 1;
};

inline constexpr std::uint8_t kDaysInMonth[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

constexpr int days_in_month(int year, int month) {
  return month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : kDaysInMonth[month - 1];
}

[[gnu::always_inline]] constexpr bool is_valid(CivilDate date) {
  return date.year >= 1 && date.year <= 9999 && date.month >= 1 && date.month <= 12 && date.day >= 1 &&
         (date.day <= kDaysInMonth[date.month - 1] || date.day <= days_in_month(date.year, date.month));
}

// Days since 1970-01-01 of a valid date. Years are counted from March, which puts the leap day last.
[[gnu::always_inline]] constexpr std::int32_t days_from_civil(CivilDate date) {
  const int year = date.year - (date.month <= 2 ? 1 : 0);
  const int month = date.month + (date.month <= 2 ? 9 : -3);
  return 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + date.day - 719469;
}

// The years 1 to 9999, as instants. The end is not among them.
inline constexpr Micros kCalendarStart = days_from_civil({1, 1, 1}) * kDay;
inline constexpr Micros kCalendarEnd = (days_from_civil({9999, 12, 31}) + 1) * kDay;

CivilDate civil_from_days(std::int32_t days);

// The day that an instant falls in, also before 1970.
constexpr std::int32_t day_of(Micros instant) {
  return static_cast<std::int32_t>(instant / kDay - (instant % kDay < 0 ? 1 : 0));
}

// ISO 8601. Seconds get three or six decimals where they need them.
std::string format_date(std::int32_t days);        // 2026-03-31
std::string format_time(Micros since_midnight);    // 10:30:00
std::string format_timestamp(Micros instant);      // 2026-03-31T10:30:00
std::string format_utc_timestamp(Micros instant);  // 2026-03-31T10:30:00Z

}  // namespace sheaf
