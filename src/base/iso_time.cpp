#include "base/iso_time.h"

#include <algorithm>

#include "base/digits.h"
#include "base/text.h"

namespace sheaf {
namespace {

// Takes exactly `count` digits off the front of `text`; -1 if they are not there.
int take_exactly(std::string_view& text, std::size_t count) {
  const TakenNumber number = take_digits(text, count);
  return number.digits == count ? number.value : -1;
}

std::optional<Micros> take_clock(std::string_view& text) {
  const int hour = take_exactly(text, 2);
  const int minute = take_prefix(text, ':') ? take_exactly(text, 2) : -1;
  const int second = take_prefix(text, ':') ? take_exactly(text, 2) : 0;
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59) return std::nullopt;
  Micros tenths = 0;  // Of a microsecond.
  if (take_prefix(text, '.')) {
    for (Micros weight = kSecond; !text.empty() && is_digit(text[0]); weight /= 10) {
      tenths += weight * take_exactly(text, 1);
    }
  }
  return hour * kHour + minute * kMinute + second * kSecond + (tenths + 5) / 10;
}

}  // namespace

std::optional<IsoTime> parse_iso_time(std::string_view text) {
  if (text.size() > 2 && text[2] == ':') {
    const auto clock = take_clock(text);
    take_prefix(text, 'Z');
    if (!clock || !text.empty()) return std::nullopt;
    return IsoTime{IsoTime::Shape::time, *clock};
  }
  CivilDate date;
  date.year = take_exactly(text, 4);
  date.month = take_prefix(text, '-') ? take_exactly(text, 2) : -1;
  date.day = take_prefix(text, '-') ? take_exactly(text, 2) : -1;
  if (!is_valid(date)) return std::nullopt;
  const Micros midnight = days_from_civil(date) * kDay;
  if (text.empty()) return IsoTime{IsoTime::Shape::date, midnight};

  if (!take_prefix(text, 'T') && !take_prefix(text, ' ')) return std::nullopt;
  const auto clock = take_clock(text);
  if (!clock) return std::nullopt;
  // .NET writes "no end" as 9999-12-31T23:59:59.9999999, which must not be rounded into the year 10000.
  const Micros instant = std::min(midnight + *clock, kCalendarEnd - 1);
  if (text.empty()) return IsoTime{IsoTime::Shape::timestamp, instant};
  if (text == "Z") return IsoTime{IsoTime::Shape::utc_timestamp, instant};

  const bool behind = take_prefix(text, '-');
  if (!behind && !take_prefix(text, '+')) return std::nullopt;
  const auto offset = take_clock(text);
  if (!offset || !text.empty()) return std::nullopt;
  return IsoTime{IsoTime::Shape::utc_timestamp, instant + (behind ? *offset : -*offset)};
}

}  // namespace sheaf
