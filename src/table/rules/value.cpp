#include "table/rules/value.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "table/rules/number_spelling.h"
#include "table/rules/time_spelling.h"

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

constexpr bool is_visible_ascii(char c) { return c > ' ' && c < 0x7F; }

// Spares most cells a call.
std::string_view quick_trim(std::string_view text) {
  return is_visible_ascii(text.front()) && is_visible_ascii(text.back()) ? text : trim(text);
}

bool is_error_text(std::string_view text) { return text.starts_with('#') && std::ranges::contains(kErrorTexts, text); }

}  // namespace

Value text_value(std::string_view text, const ValueRules& rules) {
  text = quick_trim(text);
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
  if (may_start_time(text)) value = read_time(text, rules.conventions.date_order);
  if (value.shape == Shape::word && may_start_number(text))
    value = read_number(text, rules.conventions.decimal_separator);
  return value;
}

Value rare_value(const Cell& cell) {
  switch (cell.kind) {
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
  if (cell.kind == CellKind::bad_date) value.add(Trait::bad_date);
  if (value.shape == Shape::integer && value.integer >= 0 && cell.number < std::pow(10.0, cell.shown.padding - 1) &&
      cell.shown.padding > 0) {
    value.add(Trait::padded);
  }
  return value;
}

bool is_blank(const Cell& cell) {
  return cell.kind == CellKind::text && !is_visible_ascii(cell.characters[0]) && trim(cell.text()).empty();
}

bool is_placeholder(std::string_view text) {
  text = trim(text);
  return std::ranges::any_of(kPlaceholders, [&](std::string_view word) { return equals_ascii_case(text, word); });
}

bool is_error(const Cell& cell, bool csv) { return csv ? is_error_text(cell.text()) : cell.kind == CellKind::error; }

}  // namespace sheaf
