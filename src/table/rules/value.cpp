#include "table/rules/value.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "table/rules/number_spelling.h"
#include "table/rules/patterned_date.h"
#include "table/rules/time_spelling.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

// As Excel, LibreOffice and Google Sheets export them, in English and the larger European languages.
constexpr std::string_view kErrorTexts[] = {
    "#N/A",    "#DIV/0!",  "#VALUE!",  "#REF!",     "#NAME?",        "#NUM!",    "#NULL!",  "#SPILL!",
    "#CALC!",  "#ERROR!",  "#FIELD!",  "#BLOCKED!", "#GETTING_DATA", "#BUSY!",   "#N/D",    "#VALORE!",
    "#RIF!",   "#NOME?",   "#NULLO!",  "#NV",       "#WERT!",        "#BEZUG!",  "#ZAHL!",  "#VALEUR!",
    "#NOM?",   "#NOMBRE!", "#NUL!",    "#¡DIV/0!",  "#¡VALOR!",      "#¡REF!",   "#¡NUM!",  "#¿NOMBRE?",
    "#VALOR!", "#N/B",     "#WAARDE!", "#VERW!",    "#NAAM?",        "#DEEL/0!", "#GETAL!", "#UNKNOWN!"};

constexpr std::string_view kPlaceholders[] = {"n/a", "na",  "n.a.", "n/d",  "n.d.", "nd",      "-",       "--",  "–",
                                              "?",   "tbc", "tbd",  "null", "nan",  "unknown", "missing", "none"};

bool is_error_text(std::string_view text) { return text.starts_with('#') && std::ranges::contains(kErrorTexts, text); }

Value stored_date_value(const Cell& cell) {
  Value value = date_value(civil_from_days(day_of(cell.integer)));
  value.integer = cell.integer;
  value.shape = cell.kind == CellKind::date ? Shape::date : Shape::timestamp;
  return value;
}

// A number whose format pads it, or adds Dr or Cr.
Value shown_number_value(const Cell& cell, const ValueRules& rules) {
  const Shown shown = cell.shown;
  const bool debit = shown.side == Shown::Side::debit;
  const int sign = shown.side == Shown::Side::none ? 1 : sign_of_mark(debit ? "dr" : "cr", rules.negative_marks);
  Value value = number_value(sign < 0 ? -cell.number : cell.number);
  value.currency = static_cast<std::uint8_t>(shown.currency);
  if (sign == 0 && cell.number != 0) value.add(debit ? Trait::debit : Trait::credit);
  if (shown.padding == 0 || shown.currency != 0 || value.shape != Shape::integer || value.integer < 0) return value;
  value.add(Trait::padding_format);
  if (shown.gaps != 0 || cell.number < std::pow(10.0, shown.padding - 1)) value.add(Trait::padded);
  return value;
}

}  // namespace

Value text_value(std::string_view text, const ValueRules& rules) {
  text = trim(text);
  if (text.empty()) return Value::of(Shape::blank);
  if (!rules.null_values.empty() && std::ranges::contains(rules.null_values, text)) return Value::of(Shape::null_value);

  Value value;
  if (is_digit(text[0]) || text[0] == '-') {
    [[clang::always_inline]] if (read_iso_date(text, value) ||
                                 read_plain_number(text, rules.conventions.decimal_separator, value))
      return value;
  } else if (text.size() == 4 && three_letters(text.data()) == three_letters("tru") && ascii_lower(text[3]) == 'e') {
    return Value::of(Shape::boolean, 1);
  } else if (text.size() == 5 && three_letters(text.data()) == three_letters("fal") &&
             three_letters(text.data() + 2) == three_letters("lse")) {
    return Value::of(Shape::boolean, 0);
  } else if (rules.csv && is_error_text(text)) {
    return Value::of(Shape::error);
  }
  if (may_start_time(text)) value = read_time(text, rules.conventions);
  if (value.shape == Shape::word && (may_start_number(text) || !rules.negative_marks.empty()))
    value = read_number(text, rules.conventions.decimal_separator, rules.negative_marks);
  return value;
}

Value rare_value(const Cell& cell, const ValueRules& rules) {
  switch (cell.kind) {
    case CellKind::text: {
      const Value value = text_value(cell.text(), rules);
      return family_of(value.shape) > Family::text ? Value::of(Shape::code) : value;
    }
    case CellKind::number: return shown_number_value(cell, rules);
    case CellKind::date:
    case CellKind::datetime: return stored_date_value(cell);
    case CellKind::time: return Value::of(Shape::time, cell.integer);
    case CellKind::error: return Value::of(Shape::error);
    case CellKind::uncached: return Value::of(Shape::uncached);
    case CellKind::duration: {
      const double millis = std::round(cell.number * kDay / kMillisecond);
      if (millis < 0 || millis * kMillisecond >= kDay) return Value::of_real(Shape::duration, cell.number);
      return Value::of(Shape::time, static_cast<Micros>(millis) * kMillisecond);
    }
    default: break;
  }
  Value value = number_value(cell.number);
  value.add(Trait::bad_date);
  return value;
}

Value wanted_date_value(const Cell& cell, const ValueRules& rules) {
  const Value usual = cell_value(cell, rules);
  if (family_of(usual.shape) == Family::none || (cell.kind != CellKind::text && cell.kind != CellKind::number))
    return usual;
  const std::string digits = cell.kind == CellKind::number ? cell_text(cell) : "";
  const std::string_view text = cell.kind == CellKind::number ? digits : trim(cell.text());
  if (!rules.date_pattern.empty()) return read_by_pattern(text, rules.date_pattern, rules.conventions.languages);
  if (family_of(usual.shape) == Family::date || usual.shape == Shape::utc_timestamp) return usual;
  if (cell.kind == CellKind::number && usual.shape != Shape::integer) return {};
  const Value value = read_wanted_digits(text);
  return value.shape != Shape::word ? value : read_time(text, rules.conventions, true);
}

bool is_placeholder(std::string_view text) {
  text = trim(text);
  return std::ranges::any_of(kPlaceholders, [&](std::string_view word) { return equals_ascii_case(text, word); });
}

bool is_error(const Cell& cell, bool csv) { return csv ? is_error_text(cell.text()) : cell.kind == CellKind::error; }

}  // namespace sheaf
