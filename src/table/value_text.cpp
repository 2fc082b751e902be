#include "table/value_text.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_decimal.h>
#include <arrow/array/array_primitive.h>
#include <arrow/util/decimal.h>

#include <charconv>
#include <cmath>

#include "cells/currency.h"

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
  if (!only_digits || padding == 0) return text;
  if (text.size() < padding) text.insert(0, padding - text.size(), '0');
  const std::size_t digits = text.size();
  for (std::size_t last = 1; last <= Shown::kGapPlaces && last < digits; ++last) {
    if ((cell.shown.gaps >> (last - 1) & 1) != 0) text.insert(digits - last, cell.shown.spaced != 0 ? " " : "-");
  }
  return text;
}

std::string marked_text(const Cell& cell) {
  std::string text = cell_text(cell);
  if (cell.kind != CellKind::number || (cell.shown.currency == 0 && cell.shown.side == Shown::Side::none)) return text;
  // Zeros are added up to the decimals that the format shows, and no digit is taken away.
  if (const int shown = cell.decimals().value_or(0); shown > 0 && !text.contains('e')) {
    if (!text.contains('.')) text += '.';
    text.resize(std::max(text.size(), text.find('.') + 1 + shown), '0');
  }
  const std::string_view sign = currency_sign(static_cast<std::uint8_t>(cell.shown.currency));
  const bool letters = !sign.empty() && !sign.ends_with('$') && static_cast<unsigned char>(sign[0]) < 0x80;
  if (letters) text.append(" ").append(sign);
  if (!letters) text.insert(text.starts_with('-') ? 1 : 0, sign);
  if (cell.shown.side != Shown::Side::none) text += cell.shown.side == Shown::Side::debit ? " Dr" : " Cr";
  return text;
}

}  // namespace sheaf
