// What one cell means, whether it is typed or is text that spells a number, a date or a truth value.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "cells/cell.h"
#include "table/date_words.h"
#include "table/read_settings.h"

namespace sheaf {

enum class Shape : std::uint8_t {
  // No value.
  blank,  // Nothing but spaces.
  null_value,
  error,
  uncached,
  // Text.
  word,
  code,        // Digits that a number would change: 00123, +39, or too many.
  overlong,    // A number or time with more decimals than its type holds.
  short_year,  // 31/03/26, whose century and order cannot be known.
  // Numbers.
  integer,
  real,
  point_or_group,  // 1.234
  comma_or_group,  // 1,234
  // Dates.
  date,
  timestamp,
  unordered_date,  // 03/04/2026
  unordered_timestamp,
  // The rest.
  utc_timestamp,
  time,
  duration,  // Negative, or of 24 hours or more.
  boolean,
};

inline constexpr std::size_t kShapes = static_cast<std::size_t>(Shape::boolean) + 1;

// Shapes that can share a column.
enum class Family : std::uint8_t { none, text, number, date, utc_timestamp, time, boolean };

constexpr Family family_of(Shape shape) {
  if (shape <= Shape::uncached) return Family::none;
  if (shape <= Shape::short_year) return Family::text;
  if (shape <= Shape::comma_or_group) return Family::number;
  if (shape <= Shape::unordered_timestamp) return Family::date;
  if (shape == Shape::utc_timestamp) return Family::utc_timestamp;
  return shape == Shape::boolean ? Family::boolean : Family::time;
}

// What a value shows beside its shape. A Value holds them as bits.
enum class Trait : std::uint8_t {
  proves_point,
  proves_comma,
  proves_dmy,
  proves_mdy,
  dressed,       // A whole number written with more than its digits and a minus.
  beyond_float,  // A whole number that a float64 does not hold exactly.
  percent,
  shortened,       // 8.00123E+12, as Excel writes a long number into a CSV file.
  bare_exponent,   // 12E3, which may be a part number.
  padding_format,  // A whole number under a format such as 00000.
  padded,          // The same, and the format does add zeros or dashes.
  debit,           // Marked Dr, while negative_marks does not say what that means.
  credit,
  bad_date,
  buddhist_year,    // 2568
  distant_year,     // 1447, as in the Islamic and Persian calendars, or the Hebrew 5786.
  uncertain_month,  // Languages differ on what the month's name means.
  two_part_clock,   // 3:45, which may be minutes and seconds.
  past_a_day,       // The same, with a first part that no time of day has: 41:07.
  misfit,           // It does not fit the column's declared type.
};

inline constexpr std::size_t kTraits = static_cast<std::size_t>(Trait::misfit) + 1;
inline constexpr std::int64_t kLargestExactInteger = std::int64_t{1} << 53;

struct Value {
  union {
    std::int64_t integer = 0;  // Also the Micros of dates and times, and 0 or 1.
    double real;               // Also a duration, in days.
  };
  std::uint32_t traits = 0;
  std::uint16_t month_name = 0;  // The id of the MonthName that a date was written with.
  Shape shape = Shape::word;
  std::uint8_t currency = 0;  // See currency_sign().

  static Value of(Shape shape, std::int64_t integer = 0) { return {.integer = integer, .shape = shape}; }
  static Value of_real(Shape shape, double real) { return {.real = real, .shape = shape}; }

  void add(Trait trait) { traits |= 1U << static_cast<int>(trait); }
  bool has(Trait trait) const { return (traits >> static_cast<int>(trait) & 1) != 0; }
  // Of an integer or a real.
  double number() const { return shape == Shape::integer ? static_cast<double>(integer) : real; }
};

// How numbers and dates are written. Where one is unknown, a text that can be read both ways gets a shape that says so.
struct Conventions {
  char decimal_separator = 0;
  DateOrder date_order = DateOrder::unknown;
  Languages languages = kAllLanguages;  // Of the names of months.
};

// Whether it is a number such as 1.234 or 1,234, whose mark may be a decimal separator or may part thousands.
constexpr bool is_two_way_number(Shape shape) {
  return shape == Shape::point_or_group || shape == Shape::comma_or_group;
}

// The decimal separator under which the mark of such a number parts thousands.
constexpr char separator_if_grouped(Shape shape) { return shape == Shape::point_or_group ? ',' : '.'; }

struct ValueRules {
  Conventions conventions;
  const std::vector<std::string>& null_values;
  bool csv = false;  // There, text such as #N/A is an error cell.
  std::span<const std::string> negative_marks;
  std::string_view date_pattern;  // For wanted_date_value(): the one form that text may have, if one is set.
};

// Three letters in lower case, as one number: a quick first test of a word.
constexpr std::uint32_t three_letters(const char* text) {
  return (static_cast<std::uint8_t>(text[0]) | static_cast<std::uint8_t>(text[1]) << 8 |
          static_cast<std::uint8_t>(text[2]) << 16) |
         0x202020;
}

Value text_value(std::string_view text, const ValueRules& rules);
Value rare_value(const Cell& cell, const ValueRules& rules);

// As cell_value(), for a column that is declared to hold dates: there 31/03/26, 20260331 and Mar-26 are dates too.
Value wanted_date_value(const Cell& cell, const ValueRules& rules);

inline Value number_value(double number) {
  if (number >= -kLargestExactInteger && number <= kLargestExactInteger) {
    const auto whole = static_cast<std::int64_t>(number);
    if (static_cast<double>(whole) == number) return Value::of(Shape::integer, whole);
  }
  return Value::of_real(Shape::real, number);
}

// No date that a workbook stores before this is taken for one of another calendar.
inline constexpr Micros kFirstBuddhistYear = days_from_civil({2440, 1, 1}) * kDay;

[[gnu::always_inline]] inline Value cell_value(const Cell& cell, const ValueRules& rules) {
  if (cell.kind == CellKind::number && cell.shown.padding == 0 && cell.shown.side == Shown::Side::none) {
    Value value = number_value(cell.number);
    value.currency = static_cast<std::uint8_t>(cell.shown.currency);
    return value;
  }
  if (cell.kind == CellKind::text && !cell.literal) return text_value(cell.text(), rules);
  if (cell.kind == CellKind::date && cell.integer < kFirstBuddhistYear) return Value::of(Shape::date, cell.integer);
  if (cell.kind == CellKind::datetime && cell.integer < kFirstBuddhistYear)
    return Value::of(Shape::timestamp, cell.integer);
  if (cell.kind == CellKind::boolean) return Value::of(Shape::boolean, cell.integer);
  return rare_value(cell, rules);
}

// Whether the cell is text of nothing but spaces.
inline bool is_blank(const Cell& cell) {
  return cell.kind == CellKind::text && !is_visible_ascii(cell.characters[0]) && trim(cell.text()).empty();
}

// Whether it is what people type where they have no value, such as "n/a".
bool is_placeholder(std::string_view text);

// Whether it is an error cell, or in CSV the text that one is exported as.
bool is_error(const Cell& cell, bool csv);

}  // namespace sheaf
