#include "table/rules/time_spelling.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "base/digits.h"
#include "base/text.h"
#include "table/rules/worded_date.h"

namespace sheaf {
namespace {

class TimeCursor {
 public:
  explicit TimeCursor(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  char next() const { return done() ? '\0' : rest_[0]; }

  bool take(std::string_view word) { return take_any_case(rest_, word); }

  bool take_any(std::string_view characters) {
    if (done() || !characters.contains(rest_[0])) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool take_spaces() {
    const std::size_t size = rest_.size();
    if (!is_digit(next())) rest_ = trim(rest_);
    return rest_.size() != size;
  }

  TakenNumber take_number(std::size_t most_digits) { return take_digits(rest_, most_digits); }

 private:
  std::string_view rest_;
};

// 26-03-31 or 10:30:00, checked and read as one word.
struct ThreePairs {
  [[gnu::always_inline]] ThreePairs(const char* at, std::uint64_t separator) {
    constexpr std::uint64_t kSeparators = 0x0000'0100'0001'0000;
    constexpr std::uint64_t kDigits = 0x0101'0001'0100'0101;
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    word ^= kDigits * '0' + kSeparators * separator;
    // A digit is now at most 9 and a separator is 0, so only another character reaches the upper half of its byte.
    fits = ((word | (word + kDigits * 6 + kSeparators * 15)) & (kDigits + kSeparators) * 0xF0) == 0;
    const std::uint64_t pairs = word * 10 + (word >> 8);
    first = static_cast<std::uint8_t>(pairs);
    second = static_cast<std::uint8_t>(pairs >> 24);
    third = static_cast<std::uint8_t>(pairs >> 48);
  }

  bool fits;
  int first;
  int second;
  int third;
};

// 2500 is how some programs write "never".
bool is_buddhist_year(int year) { return year >= 2440 && year <= 2650 && year % 100 != 0; }
bool is_distant_year(int year) { return (year >= 1300 && year <= 1500) || (year >= 5700 && year <= 5900); }

Value dated_by_year(TakenNumber year, int month, int day, bool wanted) {
  if (year.digits == 4) return date_value({year.value, month, day});
  const Value date = year.digits == 2 ? date_value({year_of_two_digits(year.value), month, day}) : Value();
  return wanted || date.shape == Shape::word ? date : Value::of(Shape::short_year);
}

Value day_and_month(int first, int second, TakenNumber year, DateOrder order, bool wanted) {
  Value dmy = order != DateOrder::mdy ? dated_by_year(year, second, first, wanted) : Value();
  Value mdy = order != DateOrder::dmy ? dated_by_year(year, first, second, wanted) : Value();
  if (dmy.shape == Shape::date && mdy.shape == Shape::date) {
    if (first != second) dmy.shape = Shape::unordered_date;
    return dmy;
  }
  if (order == DateOrder::unknown && dmy.shape == Shape::date) dmy.add(Trait::proves_dmy);
  if (order == DateOrder::unknown && mdy.shape == Shape::date) mdy.add(Trait::proves_mdy);
  return dmy.shape != Shape::word ? dmy : mdy;
}

// A date of digits alone.
Value take_date(TimeCursor& cursor, DateOrder order, bool wanted) {
  const auto first = cursor.take_number(4);
  const char separator = cursor.next();
  if (first.digits == 0 || first.digits == 3 || !cursor.take_any("-/.")) return {};
  const bool spaced = separator == '.' && cursor.take_any(" ");  // 15. 1. 2026
  const auto second = cursor.take_number(2);
  if (!cursor.take_any({&separator, 1}) || (spaced && !cursor.take_any(" "))) return {};
  const auto third = cursor.take_number(first.digits == 4 ? 2 : 4);
  if (separator == '.' && first.digits + third.digits > 4) cursor.take_any(".");  // 2026. 01. 15.
  if (first.digits == 4) return date_value({first.value, second.value, third.value});
  if (separator == '.' && third.digits != 4 && second.digits != 2 && !wanted) return {};  // The version 1.2.10
  Value date = day_and_month(first.value, second.value, third, order, wanted);
  // 26-03-31 may have its year first, so it proves no order.
  if (third.digits == 2 && separator == '-' && order == DateOrder::unknown && date.shape == Shape::date)
    return Value::of(Shape::unordered_date);
  return date;
}

struct ClockReading {
  Micros length = 0;
  bool overlong = false;
  bool two_parts = false;  // It has no seconds, and no AM or PM.
};

std::optional<ClockReading> take_clock_reading(TimeCursor& cursor) {
  auto hour = cursor.take_number(6);
  if (hour.digits == 0 || !cursor.take(":")) return std::nullopt;
  const auto minute = cursor.take_number(2);
  const bool has_seconds = cursor.take(":");
  const auto second = has_seconds ? cursor.take_number(2) : TakenNumber{0, 2};
  if (minute.digits != 2 || minute.value > 59 || second.digits != 2 || second.value > 59) return std::nullopt;
  ClockReading reading{minute.value * kMinute + second.value * kSecond, false, !has_seconds};
  if (has_seconds && cursor.take_any(".,")) {
    if (!is_digit(cursor.next())) return std::nullopt;
    for (Micros weight = kSecond / 10; is_digit(cursor.next()); weight /= 10) {
      const int digit = cursor.take_number(1).value;
      reading.length += weight * digit;
      reading.overlong |= weight == 0 && digit != 0;
    }
  }
  cursor.take_spaces();
  if (const bool afternoon = cursor.take("pm"); afternoon || cursor.take("am")) {
    const std::optional<int> of_day = hour_of_day(hour.value, afternoon);
    if (!of_day) return std::nullopt;
    hour.value = *of_day;
    reading.two_parts = false;
  }
  reading.length += hour.value * kHour;
  return reading;
}

std::optional<Micros> take_offset(TimeCursor& cursor) {
  if (cursor.take("z") || cursor.take("utc") || cursor.take("gmt")) return 0;
  const bool behind = cursor.next() == '-';
  if (!cursor.take_any("+-")) return std::nullopt;
  const auto hours = cursor.take_number(2);
  const bool has_minutes = cursor.take(":") || !cursor.done();
  const auto minutes = cursor.take_number(2);
  if (hours.digits != 2 || hours.value > 18 || (has_minutes && minutes.digits != 2) || minutes.value > 59) {
    return std::nullopt;
  }
  return (hours.value * kHour + minutes.value * kMinute) * (behind ? -1 : 1);
}

Value with_time_of_day(Value value, TimeCursor& cursor) {
  const auto clock = take_clock_reading(cursor);
  if (!clock || clock->length >= kDay) return {};
  value.integer += clock->length;
  if (!cursor.done()) {
    const auto offset = take_offset(cursor);
    const bool plain = value.shape == Shape::date && value.traits == 0;
    if (!offset || !cursor.done() || !plain) return {};
    value = Value::of(Shape::utc_timestamp, value.integer - *offset);
  }
  if (clock->overlong) return Value::of(Shape::overlong);
  if (value.shape == Shape::date) value.shape = Shape::timestamp;
  if (value.shape == Shape::unordered_date) value.shape = Shape::unordered_timestamp;
  return value;
}

Value read_clock(std::string_view text) {
  TimeCursor cursor(text);
  const bool negative = cursor.take("-");
  const auto clock = take_clock_reading(cursor);
  if (!clock || !cursor.done()) return {};
  if (clock->overlong) return Value::of(Shape::overlong);
  const double days = static_cast<double>(negative ? -clock->length : clock->length) / kDay;
  Value value =
      !negative && clock->length < kDay ? Value::of(Shape::time, clock->length) : Value::of_real(Shape::duration, days);
  if (clock->two_parts) value.add(Trait::two_part_clock);
  if (clock->two_parts && clock->length > kDay) value.add(Trait::past_a_day);
  return value;
}

Value read_date_in_digits(std::string_view text, DateOrder order, bool wanted) {
  TimeCursor cursor(text);
  const Value date = take_date(cursor, order, wanted);
  if (date.shape == Shape::word || cursor.done()) return date;
  cursor.take(",");
  return cursor.take("t") || cursor.take_spaces() ? with_time_of_day(date, cursor) : Value();
}

Value read_date_in_words(std::string_view text, Languages languages, bool wanted) {
  std::size_t clock = std::min(text.find(':'), text.size());
  if (clock == text.size()) return read_worded_date(text, languages, wanted);
  while (clock > 0 && is_digit(text[clock - 1])) --clock;
  const Value date = read_worded_date(text.substr(0, clock), languages, wanted);
  TimeCursor cursor(text.substr(clock));
  return date.shape == Shape::word ? date : with_time_of_day(date, cursor);
}

// "Mon 05/01/2026"
Value read_after_weekday(std::string_view text, DateOrder order, bool wanted) {
  const std::size_t end = std::min(text.find_first_of(" .,"), text.size());
  const std::size_t start = std::min(text.find_first_not_of(" .,", end), text.size());
  const Value date = read_date_in_digits(text.substr(start), order, wanted);
  return date.shape != Shape::word && is_weekday(text.substr(0, end)) ? date : Value();
}

}  // namespace

std::optional<int> hour_of_day(int hour, bool afternoon) {
  if (hour < 1 || hour > 12) return std::nullopt;
  return hour % 12 + (afternoon ? 12 : 0);
}

Value date_value(CivilDate date) {
  if (!is_valid(date)) return {};
  Value value = Value::of(Shape::date, days_from_civil(date) * kDay);
  if (is_buddhist_year(date.year)) value.add(Trait::buddhist_year);
  if (is_distant_year(date.year)) value.add(Trait::distant_year);
  return value;
}

bool read_iso_date(std::string_view text, Value& value) {
  if (text.size() != 10 && text.size() != 19) return false;
  const ThreePairs day(text.data() + 2, '-');
  if (!day.fits || !is_digit(text[0]) || !is_digit(text[1])) return false;
  const CivilDate date{(text[0] - '0') * 1000 + (text[1] - '0') * 100 + day.first, day.second, day.third};
  if (!is_valid(date) || is_buddhist_year(date.year) || is_distant_year(date.year)) return false;
  const Micros midnight = days_from_civil(date) * kDay;
  if (text.size() == 10) {
    value = Value::of(Shape::date, midnight);
    return true;
  }
  const ThreePairs clock(text.data() + 11, ':');
  if (!clock.fits || (text[10] != ' ' && text[10] != 'T')) return false;
  if (clock.first > 23 || clock.second > 59 || clock.third > 59) return false;
  value = Value::of(Shape::timestamp, midnight + clock.first * kHour + clock.second * kMinute + clock.third * kSecond);
  return true;
}

bool may_start_time(std::string_view text) {
  if (text.size() < 4 || text.size() > 80) return false;
  if (is_digit(text[0]) || text[0] == '-') return true;
  // After a month or a weekday, a date ends in its year, its time or a mark such as "PM" or "г.".
  if (text.size() < 9 ||
      !(is_digit(text.back()) || text.back() == '.' || text[text.size() - 3] == ' ' || text[text.size() - 4] == ' ')) {
    return false;
  }
  // The day is the first number, and another follows.
  const auto day = std::ranges::find_if(text, is_digit);
  return text.end() - day >= 4 && (day[-1] == ' ' || day[-1] == '-' || day[-1] == '.') &&
         (!is_digit(day[1]) || !is_digit(day[2]) || (text.end() - day >= 10 && day[4] == '-'));
}

Value read_time(std::string_view text, const Conventions& conventions, bool wanted) {
  const bool starts_with_word = !is_digit(text[0]) && text[0] != '-';
  Value value = starts_with_word ? read_after_weekday(text, conventions.date_order, wanted)
                                 : read_date_in_digits(text, conventions.date_order, wanted);
  if (value.shape == Shape::word && !starts_with_word) value = read_clock(text);
  if (value.shape == Shape::word && text[0] != '-') value = read_date_in_words(text, conventions.languages, wanted);
  return value;
}

}  // namespace sheaf
