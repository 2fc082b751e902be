#include "history/cell_hashes.h"

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "base/calendar.h"
#include "base/error.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

// How values are compared. Where a column's type has changed, it is in what both types can be.
enum class CompareAs { stored, number, instant, text };

CompareAs comparison_of(ColumnType before, ColumnType after) {
  const auto both = [&](std::initializer_list<TypeId> family) {
    return std::ranges::contains(family, before.id) && std::ranges::contains(family, after.id);
  };
  if (before == after && before.id != TypeId::float64) return CompareAs::stored;
  if (both({TypeId::int64, TypeId::float64, TypeId::decimal})) return CompareAs::number;
  return both({TypeId::date, TypeId::timestamp}) ? CompareAs::instant : CompareAs::text;
}

std::uint64_t cell_hash(const arrow::Array& values, ColumnType type, CompareAs as, std::int64_t row,
                        std::string& text) {
  const auto of_bits = [](auto bits) { return XXH3_64bits(&bits, sizeof bits); };
  const auto whole = [&] { return values.data()->GetValues<std::int64_t>(1)[row]; };
  if (values.IsNull(row)) return 0;
  if (type.id == TypeId::text) {
    const std::string_view view = static_cast<const arrow::StringArray&>(values).GetView(row);
    return XXH3_64bits(view.data(), view.size());
  }
  if (as != CompareAs::text) {
    // Adding zero makes 0 of -0.
    if (type.id == TypeId::float64) return of_bits(std::bit_cast<double>(whole()) + 0.0);
    if (type.id == TypeId::date) return of_bits(values.data()->GetValues<std::int32_t>(1)[row] * kDay);
    if (type.id == TypeId::int64 && as == CompareAs::number) return of_bits(static_cast<double>(whole()));
    if (type.id != TypeId::decimal && type.id != TypeId::boolean) return of_bits(whole());
  }
  text.clear();
  append_value(text, values, type, row);
  return as == CompareAs::number ? of_bits(std::strtod(text.c_str(), nullptr) + 0.0)
                                 : XXH3_64bits(text.data(), text.size());
}

}  // namespace

void hash_cells(const Comparison& comparison, bool is_after, const std::stop_token& stop, const TakeHashedRow& take) {
  const ComparedSnapshot& side = is_after ? comparison.after : comparison.before;
  std::vector<int> wanted;
  std::vector<CompareAs> ways;
  for (const ComparedColumn& column : comparison.columns) {
    wanted.push_back(static_cast<int>(is_after ? column.after : column.before));
    ways.push_back(comparison_of(comparison.before.table.columns()[column.before].type,
                                 comparison.after.table.columns()[column.after].type));
  }
  const std::size_t width = wanted.size();
  std::vector<std::uint64_t> hashes;
  std::string text;
  for (const RowSpan& span : side.spans) {
    std::int64_t place = span.first;
    side.table.read(span.first, span.count, wanted, [&](const std::shared_ptr<arrow::RecordBatch>& batch) {
      throw_if_cancelled(stop);
      const std::int64_t rows = batch->num_rows();
      hashes.resize(rows * width);
      for (std::size_t column = 0; column < width; ++column) {
        const arrow::Array& values = *batch->columns()[column];
        const ColumnType type = side.table.columns()[wanted[column]].type;
        for (std::int64_t row = 0; row < rows; ++row)
          hashes[row * width + column] = cell_hash(values, type, ways[column], row, text);
      }
      for (std::int64_t row = 0; row < rows; ++row) take(place++, span, std::span(hashes).subspan(row * width, width));
    });
  }
}

}  // namespace sheaf
