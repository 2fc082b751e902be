#include "table/rules/convert.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/util.h>

#include <cmath>
#include <stdexcept>

#include "base/calendar.h"
#include "base/text.h"
#include "table/arrow_result.h"
#include "table/rules/array_writer.h"

namespace sheaf {
namespace {

// `put` writes the value of a row that is not null.
template <class Put>
std::shared_ptr<arrow::Array> map_rows(const arrow::Array& values, ColumnType to, Put put) {
  ArrayWriter writer(to, values.length());
  for (std::int64_t row = 0; row < values.length(); ++row) {
    if (values.IsValid(row)) put(writer, row);
  }
  return writer.finish();
}

template <class From, class Map>
std::shared_ptr<arrow::Array> map_numbers(const arrow::Array& values, ColumnType to, Map map) {
  const From* numbers = values.data()->GetValues<From>(1);
  return map_rows(values, to, [&](ArrayWriter& writer, std::int64_t row) { writer.put(row, map(numbers[row])); });
}

}  // namespace

std::shared_ptr<arrow::Array> convert_column(const std::shared_ptr<arrow::Array>& values, ColumnType from,
                                             ColumnType to) {
  if (values->type()->Equals(*arrow_type(to))) return values;
  if (values->null_count() == values->length()) {
    return require(arrow::MakeArrayOfNull(arrow_type(to), values->length()), "make an empty column");
  }
  const auto is = [&](TypeId source, TypeId target) { return from.id == source && to.id == target; };
  if (is(TypeId::int64, TypeId::float64)) {
    return map_numbers<std::int64_t>(*values, to, [](std::int64_t whole) { return static_cast<double>(whole); });
  }
  if (is(TypeId::float64, TypeId::int64)) {
    return map_numbers<double>(*values, to, [](double whole) { return static_cast<std::int64_t>(whole); });
  }
  if (is(TypeId::date, TypeId::timestamp)) {
    return map_numbers<std::int32_t>(*values, to, [](std::int32_t days) { return days * kDay; });
  }
  if (is(TypeId::timestamp, TypeId::date)) return map_numbers<Micros>(*values, to, day_of);
  if (is(TypeId::time, TypeId::duration) || is(TypeId::time, TypeId::float64)) {
    return map_numbers<Micros>(*values, to, [](Micros time) { return static_cast<double>(time) / kDay; });
  }
  if (is(TypeId::duration, TypeId::time) || is(TypeId::float64, TypeId::time)) {
    return map_numbers<double>(*values, to, [](double days) -> Micros { return std::llround(days * kDay); });
  }
  if (is(TypeId::int64, TypeId::text)) {
    const auto* numbers = values->data()->GetValues<std::int64_t>(1);
    return map_rows(*values, to,
                    [&](ArrayWriter& writer, std::int64_t row) { writer.put_text(row, std::to_string(numbers[row])); });
  }
  if (is(TypeId::text, TypeId::int64)) {
    const auto& texts = static_cast<const arrow::StringArray&>(*values);
    return map_rows(texts, to, [&](ArrayWriter& writer, std::int64_t row) {
      writer.put(row, parse_integer(texts.GetView(row)).value());
    });
  }
  throw std::logic_error("no conversion from " + exact_type_name(from) + " to " + exact_type_name(to));
}

}  // namespace sheaf
