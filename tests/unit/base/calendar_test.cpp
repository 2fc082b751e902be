#include "base/calendar.h"

#include <gtest/gtest.h>

#include <chrono>

#include "base/iso_time.h"

namespace sheaf {
namespace {

TEST(Calendar, AgreesWithTheStandardLibrary) {
  for (std::int32_t days = days_from_civil({1, 1, 1}); days <= days_from_civil({9999, 12, 31}); days += 37) {
    const std::chrono::year_month_day expected{std::chrono::sys_days(std::chrono::days(days))};
    const CivilDate date = civil_from_days(days);
    ASSERT_EQ(std::chrono::year(date.year) / date.month / date.day, expected);
    ASSERT_EQ(days_from_civil(date), days);
  }
}

TEST(Calendar, WritesInstantsBefore1970) { EXPECT_EQ(format_timestamp(-kMillisecond), "1969-12-31T23:59:59.999"); }

TEST(IsoTime, AnOffsetGivesTheInstantInUtc) {
  EXPECT_EQ(format_utc_timestamp(parse_iso_time("2026-03-31T00:30:00+02:00").value().value), "2026-03-30T22:30:00Z");
  EXPECT_FALSE(parse_iso_time("2026-02-30"));
}

TEST(IsoTime, RoundingStaysWithinTheCalendar) {
  EXPECT_EQ(format_timestamp(parse_iso_time("9999-12-31T23:59:59.9999999").value().value),
            "9999-12-31T23:59:59.999999");
}

}  // namespace
}  // namespace sheaf
