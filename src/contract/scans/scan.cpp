#include "contract/scans/scan.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "base/iso_time.h"

namespace sheaf::contract {
namespace {

template <class Look>
class ColumnScan : public Scan {
 public:
  ColumnScan(int column, Look look) : column_(column), look_(std::move(look)) {}

  void add(const arrow::RecordBatch& batch, std::int64_t first_row) override {
    look_(*batch.column(column_), first_row, offenders);
  }

 private:
  int column_;
  Look look_;
};

// Gives `look` each batch's values of one column, the row of the first of them, and the offenders so far.
template <class Look>
std::unique_ptr<Scan> scan_column(const Field& field, Look look) {
  return std::make_unique<ColumnScan<Look>>(field.index, std::move(look));
}

// Asks `test` whether each value that is not null offends.
template <class Test>
std::unique_ptr<Scan> scan_values(const Field& field, Test test) {
  return scan_column(field, [offends = std::move(test)](const arrow::Array& values, std::int64_t first_row,
                                                        Offenders& offenders) mutable {
    const bool has_nulls = values.null_count() > 0;
    for (std::int64_t row = 0; row < values.length(); ++row) {
      if (!(has_nulls && values.IsNull(row)) && offends(values, row)) offenders.add(first_row + row);
    }
  });
}

// Copied out, since Arrow does not align decimals.
template <class Value>
Value value_at(const arrow::Array& values, std::int64_t row) {
  Value value;
  std::memcpy(&value, values.data()->buffers[1]->data() + (values.offset() + row) * sizeof value, sizeof value);
  return value;
}

Micros instant_at(const arrow::Array& values, ColumnType type, std::int64_t row) {
  return type.id == TypeId::date ? value_at<std::int32_t>(values, row) * kDay : value_at<Micros>(values, row);
}

// Beyond any value of 38 digits.
constexpr __int128 kEndless = static_cast<__int128>(std::numeric_limits<std::int64_t>::max()) << 64;

// The bound in a column's own units, rounded towards the inside of the range.
__int128 rescaled(ExactNumber bound, int scale, bool is_max) {
  for (; bound.scale < scale; ++bound.scale) {
    if (bound.digits > kEndless / 10 || bound.digits < -kEndless / 10) return bound.digits > 0 ? kEndless : -kEndless;
    bound.digits *= 10;
  }
  for (; bound.scale > scale; --bound.scale) {
    const __int128 rest = bound.digits % 10;
    bound.digits = bound.digits / 10 + (is_max ? -static_cast<int>(rest < 0) : static_cast<int>(rest > 0));
  }
  return bound.digits;
}

std::unique_ptr<Scan> scan_number_outliers(const Field& field, const std::string& min, const std::string& max) {
  const auto least = parse_exact_number(min);
  const auto most = parse_exact_number(max);
  if ((!min.empty() && !least) || (!max.empty() && !most)) return nullptr;
  if (field.type.id == TypeId::float64 || field.type.id == TypeId::duration) {
    const double low = least ? least->nearest : -HUGE_VAL;
    const double high = most ? most->nearest : HUGE_VAL;
    return scan_values(field, [low, high](const arrow::Array& values, std::int64_t row) {
      const auto value = value_at<double>(values, row);
      return std::isnan(value) || value < low || value > high;
    });
  }
  const __int128 low = least ? rescaled(*least, field.type.scale, false) : -kEndless;
  const __int128 high = most ? rescaled(*most, field.type.scale, true) : kEndless;
  return scan_values(field, [low, high, wide = field.type.id == TypeId::decimal](const arrow::Array& values, auto row) {
    const __int128 value = wide ? value_at<__int128>(values, row) : value_at<std::int64_t>(values, row);
    return value < low || value > high;
  });
}

std::optional<Micros> time_bound(const std::string& written, ColumnType type, bool is_max) {
  if (written.empty()) return is_max ? std::numeric_limits<Micros>::max() : std::numeric_limits<Micros>::min();
  const std::optional<IsoTime> time = parse_iso_time(written);
  if (!time || (time->shape == IsoTime::Shape::time) != (type.id == TypeId::time)) return std::nullopt;
  return time->value + (is_max && time->shape == IsoTime::Shape::date ? kDay - 1 : 0);
}

}  // namespace

void Offenders::add(std::int64_t row) {
  ++count;
  if (examples.size() == kMostExamples && row > examples.back()) return;
  examples.insert(std::ranges::upper_bound(examples, row), row);
  if (examples.size() > kMostExamples) examples.pop_back();
}

std::unique_ptr<Scan> scan_nulls(const Field& field) {
  return scan_column(field, [](const arrow::Array& values, std::int64_t first_row, Offenders& offenders) {
    if (values.null_count() == 0) return;
    for (std::int64_t row = 0; row < values.length(); ++row) {
      if (values.IsNull(row)) offenders.add(first_row + row);
    }
  });
}

std::unique_ptr<Scan> scan_latest(const Field& field) {
  return scan_column(field, [type = field.type, latest = std::numeric_limits<Micros>::min()](
                                const arrow::Array& values, std::int64_t first_row, Offenders& offenders) mutable {
    for (std::int64_t row = 0; row < values.length(); ++row) {
      if (values.IsNull(row) || instant_at(values, type, row) <= latest) continue;
      latest = instant_at(values, type, row);
      offenders.count = 1;
      offenders.examples.assign(1, first_row + row);
    }
  });
}

std::unique_ptr<Scan> scan_strangers(const Field& field, KeyHashes known) {
  return scan_column(field, [type = field.type, keys = std::move(known)](const arrow::Array& values,
                                                                         std::int64_t first_row, Offenders& offenders) {
    keys.find_strangers(values, type, [&](std::int64_t row) { offenders.add(first_row + row); });
  });
}

std::unique_ptr<Scan> scan_mismatches(const Field& field, const std::string& regex) {
  return scan_values(field, [type = field.type, pattern = std::make_unique<RE2>(regex, RE2::Quiet),
                             buffer = std::string()](const arrow::Array& values, std::int64_t row) mutable {
    return !RE2::FullMatch(key_at(values, type, row, buffer), *pattern);
  });
}

std::unique_ptr<Scan> scan_outliers(const Field& field, const std::string& min, const std::string& max) {
  if (field.type.id == TypeId::empty) return scan_values(field, [](const auto&, auto) { return false; });
  if (is_numeric(field.type)) return scan_number_outliers(field, min, max);
  if (!is_dated(field.type) && field.type.id != TypeId::time) return nullptr;
  const auto least = time_bound(min, field.type, false);
  const auto most = time_bound(max, field.type, true);
  if (!least || !most) return nullptr;
  return scan_values(field, [type = field.type, low = *least, high = *most](const arrow::Array& values, auto row) {
    const Micros value = instant_at(values, type, row);
    return value < low || value > high;
  });
}

std::unique_ptr<Scan> scan_fractions(const Field& field) {
  return scan_values(field, [](const arrow::Array& values, std::int64_t row) {
    const auto value = value_at<double>(values, row);
    return value != std::trunc(value);
  });
}

std::optional<std::string> regex_mistake(const std::string& regex) {
  const RE2 pattern(regex, RE2::Quiet);
  return pattern.ok() ? std::nullopt : std::optional(pattern.error());
}

}  // namespace sheaf::contract
