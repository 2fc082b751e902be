#include "table/value_text.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_decimal.h>
#include <arrow/array/array_primitive.h>
#include <arrow/util/decimal.h>

#include <charconv>
#include <cmath>

namespace sheaf {
namespace {

// Arrow's own text takes an exponent for small values.
void append_decimal(std::string& text, const arrow::Decimal128& unscaled, std::size_t scale) {
  if (unscaled.IsNegative()) text += '-';
  std::string digits = arrow::Decimal128(arrow::Decimal128::Abs(unscaled)).ToIntegerString();
  if (digits.size() <= scale) digits.insert(0, scale + 1 - digits.size(), '0');
  if (scale > 0) digits.insert(digits.size() - scale, ".");
  text += digits;
}

}  // namespace

void append_number(std::string& text, double number) {
  char buffer[48];
  const double size = std::abs(number);
  const bool fixed = size == 0 || (size >= 1e-7 && size < 1e21);
  const auto format = fixed ? std::chars_format::fixed : std::chars_format::scientific;
  text.append(buffer, std::to_chars(buffer, std::end(buffer), number, format).ptr);
}

void append_value(std::string& text, const arrow::Array& values, ColumnType type, std::int64_t row) {
  const auto integer = [&] { return values.data()->GetValues<std::int64_t>(1)[row]; };
  switch (type.id) {
    case TypeId::empty:
    case TypeId::text: text += static_cast<const arrow::StringArray&>(values).GetView(row); break;
    case TypeId::int64: text += std::to_string(integer()); break;
    case TypeId::float64:
    case TypeId::duration: append_number(text, values.data()->GetValues<double>(1)[row]); break;
    case TypeId::decimal:
      append_decimal(text, arrow::Decimal128(static_cast<const arrow::Decimal128Array&>(values).GetValue(row)),
                     type.scale);
      break;
    case TypeId::boolean: text += static_cast<const arrow::BooleanArray&>(values).Value(row) ? "true" : "false"; break;
    case TypeId::date: text += format_date(values.data()->GetValues<std::int32_t>(1)[row]); break;
    case TypeId::timestamp: text += format_timestamp(integer()); break;
    case TypeId::utc_timestamp: text += format_utc_timestamp(integer()); break;
    case TypeId::time: text += format_time(integer()); break;
  }
}

std::string cell_text(const Cell& cell) {
  switch (cell.kind) {
    case CellKind::text:
    case CellKind::error: return std::string(cell.text());
    case CellKind::boolean: return cell.integer != 0 ? "TRUE" : "FALSE";
    case CellKind::date: return format_date(day_of(cell.integer));
    case CellKind::datetime: return format_timestamp(cell.integer);
    case CellKind::time: return format_time(cell.integer);
    case CellKind::uncached: return "";
    default: break;
  }
  std::string text;
  append_number(text, cell.number);
  const bool only_digits = text.find_first_not_of("0123456789") == std::string::npos;
  const std::size_t padding = cell.shown.padding;
  if (only_digits && text.size() < padding) text.insert(0, padding - text.size(), '0');
  return text;
}

}  // namespace sheaf
