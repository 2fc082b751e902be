#include "contract/scans/value_key.h"

#include <arrow/array/array_binary.h>
#include <arrow/util/decimal.h>

#include <cstring>

#include "base/iso_time.h"
#include "base/text.h"
#include "table/value_text.h"

namespace sheaf::contract {
namespace {

constexpr int kMostDigits = 38;

void drop_idle_zeros(std::string& number) {
  if (number == "-0") number = "0";
  if (!number.contains('.') || number.contains('e')) return;
  number.erase(number.find_last_not_of('0') + 1);
  if (number.ends_with('.')) number.pop_back();
}

std::string instant_key(Micros instant) {
  return instant % kDay == 0 ? format_date(day_of(instant)) : format_timestamp(instant);
}

std::string exact_key(const ExactNumber& number) {
  const __int128 size = number.digits < 0 ? -number.digits : number.digits;
  std::string key =
      arrow::Decimal128(static_cast<std::int64_t>(size >> 64), static_cast<std::uint64_t>(size)).ToIntegerString();
  const auto scale = static_cast<std::size_t>(number.scale);
  if (key.size() <= scale) key.insert(0, scale + 1 - key.size(), '0');
  key.insert(key.size() - scale, ".");
  drop_idle_zeros(key);
  return number.digits < 0 ? "-" + key : key;
}

}  // namespace

std::string_view key_at(const arrow::Array& values, ColumnType type, std::int64_t row, std::string& buffer) {
  if (type.id == TypeId::text) return static_cast<const arrow::StringArray&>(values).GetView(row);
  if (type.id == TypeId::timestamp || type.id == TypeId::utc_timestamp) {
    return buffer = instant_key(values.data()->GetValues<Micros>(1)[row]);
  }
  buffer.clear();
  append_value(buffer, values, type, row);
  if (is_numeric(type)) drop_idle_zeros(buffer);
  return buffer;
}

std::string key_of(const std::string& written, ColumnType type) {
  if (type.id == TypeId::text) return written;
  if (type.id == TypeId::boolean) return ascii_lower(written);
  if (const auto time = parse_iso_time(written)) {
    return time->shape == IsoTime::Shape::time ? format_time(time->value) : instant_key(time->value);
  }
  const std::optional<ExactNumber> number = parse_exact_number(written);
  if (!number) return written;
  if (type.id == TypeId::int64 || type.id == TypeId::decimal) return exact_key(*number);
  std::string key;
  append_number(key, number->nearest);
  drop_idle_zeros(key);
  return key;
}

std::optional<ExactNumber> parse_exact_number(const std::string& written) {
  arrow::Decimal128 digits;
  std::int32_t precision = 0;
  ExactNumber number;
  if (!arrow::Decimal128::FromString(written, &digits, &precision, &number.scale).ok() || precision > kMostDigits ||
      number.scale > kMostDigits || number.scale < 0) {
    return std::nullopt;
  }
  std::memcpy(&number.digits, digits.native_endian_bytes(), sizeof number.digits);
  number.nearest = std::strtod(written.c_str(), nullptr);
  return number;
}

bool is_numeric(ColumnType type) {
  using enum TypeId;
  return type.id == int64 || type.id == float64 || type.id == decimal || type.id == duration;
}

bool is_dated(ColumnType type) {
  return type.id == TypeId::date || type.id == TypeId::timestamp || type.id == TypeId::utc_timestamp;
}

}  // namespace sheaf::contract
