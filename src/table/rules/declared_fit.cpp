#include "table/rules/declared_fit.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "table/rules/number_spelling.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

__extension__ using Int128 = __int128;

// A number in the form `-1234.5e-2` times 10 to the `scale`, if that is whole and has at most `precision` digits.
// With `round` it is made whole, and a half goes away from zero.
std::optional<Int128> scaled_exactly(std::string_view text, int precision, int scale, bool round = false) {
  const bool negative = text.starts_with('-');
  const std::size_t exponent_at = std::min(text.find('e'), text.size());
  std::int64_t shift = scale;
  if (exponent_at < text.size()) {
    shift += parse_integer(text.substr(exponent_at + (text[exponent_at + 1] == '+' ? 2 : 1))).value();
  }
  std::string digits(text.substr(negative ? 1 : 0, exponent_at - (negative ? 1 : 0)));
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    shift -= static_cast<std::int64_t>(digits.size() - point);
  }
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return 0;
  for (; digits.back() == '0'; ++shift) digits.pop_back();
  if ((shift < 0 && !round) || std::ssize(digits) + shift > precision) return std::nullopt;
  const std::int64_t kept = std::ssize(digits) + shift;
  Int128 scaled = 0;
  for (std::int64_t at = 0; at < kept; ++at) scaled = scaled * 10 + (at < std::ssize(digits) ? digits[at] - '0' : 0);
  if (shift < 0 && kept >= 0 && digits[kept] >= '5') {
    const bool overflows = kept == precision && digits.find_first_not_of('9') >= static_cast<std::size_t>(kept);
    if (overflows) return std::nullopt;
    ++scaled;
  }
  return negative ? -scaled : scaled;
}

std::optional<double> nearest_double(std::string_view text) {
  double number = 0;
  if (fast_float::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) return std::nullopt;
  return number;
}

// Sums in a spreadsheet leave noise in the last bits, and differences far more of it: 1000.3 - 1000.2.
std::optional<Int128> scaled_through_noise(double number, int precision, int scale) {
  const std::string rounded = fmt::format("{:.{}f}", number, scale);
  const double unit = std::pow(10.0, -scale);
  const double noise =
      std::clamp(4 * std::numeric_limits<double>::epsilon() * std::abs(number), 1e-7 * unit, 0.1 * unit);
  if (std::abs(nearest_double(rounded).value_or(0) - number) > noise) return std::nullopt;
  return scaled_exactly(rounded, precision, scale);
}

std::optional<std::string> written_number(const ColumnPlan& plan, const Value& value, const Cell& cell,
                                          NegativeMarks marks) {
  if (family_of(value.shape) != Family::number && value.shape != Shape::code && value.shape != Shape::overlong) {
    return std::nullopt;
  }
  if (cell.kind == CellKind::text) return exact_number(trim(cell.text()), plan.conventions.decimal_separator, marks);
  std::string text;
  append_number(text, value.number());
  return text;
}

std::optional<Int128> scaled_value(const std::optional<std::string>& text, const Value& value, int precision, int scale,
                                   bool round) {
  if (!text) return std::nullopt;
  if (const auto scaled = scaled_exactly(*text, precision, scale, round)) return scaled;
  return value.shape == Shape::real ? scaled_through_noise(value.real, precision, scale) : std::nullopt;
}

std::optional<double> float_value(const std::optional<std::string>& text, const Value& value) {
  if (value.shape == Shape::time) return static_cast<double>(value.integer) / kDay;
  if (value.shape == Shape::duration) return value.real;
  const auto number = text ? nearest_double(*text) : std::nullopt;
  // Up to here a double is short only of far decimals. Beyond, it would change the cents or the last digits of an ID.
  constexpr double kLargestWithCents = 1e13;
  if (!number || std::abs(*number) < kLargestWithCents) return number;
  const auto exact = scaled_exactly(*text, 38, 2);
  return exact && exact == scaled_exactly(fmt::format("{:.2f}", *number), 38, 2) ? number : std::nullopt;
}

}  // namespace

bool put_declared(ArrayWriter& writer, std::int64_t row, const ColumnPlan& plan, const Value& value, const Cell& cell,
                  const SheetSettings& settings) {
  const auto text = [&] { return written_number(plan, value, cell, settings.negative_marks); };
  const auto put = [&](const auto& stored) {
    if (stored) writer.put(row, *stored);
    return stored.has_value();
  };
  switch (plan.type.id) {
    case TypeId::decimal: return put(scaled_value(text(), value, plan.type.precision, plan.type.scale, settings.round));
    case TypeId::float64: return put(float_value(text(), value));
    case TypeId::int64: {
      const auto whole = scaled_value(text(), value, 19, 0, false);
      if (!whole || *whole != static_cast<std::int64_t>(*whole)) return false;
      writer.put(row, static_cast<std::int64_t>(*whole));
      return true;
    }
    case TypeId::boolean:
      if (value.shape != Shape::integer || (value.integer != 0 && value.integer != 1)) return false;
      writer.put_boolean(row, value.integer == 1);
      return true;
    case TypeId::date:
      if (value.shape != Shape::timestamp || value.integer % kDay != 0) return false;
      writer.put(row, day_of(value.integer));
      return true;
    default: return false;
  }
}

}  // namespace sheaf
