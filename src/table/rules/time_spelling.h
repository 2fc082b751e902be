// Dates, times and durations as people write them. Texts come trimmed and not empty.
#pragma once

#include <optional>
#include <string_view>

#include "table/rules/value.h"

namespace sheaf {

// From 0 to 23, for an hour that is marked AM or PM. Nothing if such a clock has no such hour.
std::optional<int> hour_of_day(int hour, bool afternoon);

// The quick way for `2026-03-31` and `2026-03-31 10:30:00`. False leaves the text to read_time(), which gives the same.
bool read_iso_date(std::string_view text, Value& value);

// A cheap test that spares most words the reading.
bool may_start_time(std::string_view text);

// A word if it is none of these. With `wanted`, years of two digits make dates too.
Value read_time(std::string_view text, const Conventions& conventions, bool wanted = false);

// A word if there is no such day.
Value date_value(CivilDate date);

// The rule of POSIX: 00 to 68 are 2000 to 2068, and 69 to 99 are 1969 to 1999.
constexpr int year_of_two_digits(int year) { return year + (year < 69 ? 2000 : 1900); }

}  // namespace sheaf
