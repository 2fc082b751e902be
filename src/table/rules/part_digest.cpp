#include "table/rules/part_digest.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/util/bit_run_reader.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/text.h"

namespace sheaf {
namespace {

template <class Number>
void add_numbers(Digest& digest, const std::vector<Number>& numbers) {
  digest.add_bytes(numbers.data(), numbers.size() * sizeof(Number));
}

}  // namespace

PartDigest::PartDigest(const std::vector<PartColumn>& columns) : streams_(columns.size()) {
  for (std::size_t index = 0; index < columns.size(); ++index) {
    streams_[index].values.add(fold_case(columns[index].name)).add(exact_type_name(columns[index].type));
  }
}

// What lies under a null is left out: Arrow does not say what it is.
void PartDigest::add(const Batch& batch) {
  std::vector<std::int64_t> null_rows;
  std::vector<std::int32_t> lengths;
  std::string values;
  for (std::size_t index = 0; index < streams_.size(); ++index) {
    const arrow::Array& array = *batch.columns[index];
    Streams& streams = streams_[index];
    null_rows.clear();
    lengths.clear();
    values.clear();
    std::int64_t next_row = 0;
    const auto add_nulls_before = [&](std::int64_t row) {
      for (; next_row < row; ++next_row) null_rows.push_back(rows_ + next_row);
    };
    const auto add_values = [&](std::string_view bytes) {
      // A column without nulls is one run, hashed in place; short runs are gathered first.
      if (array.null_count() == 0) return streams.values.add_bytes(bytes.data(), bytes.size());
      values += bytes;
    };
    const auto add_run = [&](std::int64_t first, std::int64_t count) {
      add_nulls_before(first);
      next_row = first + count;
      if (array.type_id() == arrow::Type::STRING) {
        const auto& texts = static_cast<const arrow::StringArray&>(array);
        const std::int32_t* offsets = texts.raw_value_offsets() + first;
        lengths.resize(lengths.size() + count);
        std::transform(offsets + 1, offsets + 1 + count, offsets, lengths.end() - count, std::minus());
        add_values({texts.GetView(first).data(), static_cast<std::size_t>(offsets[count] - offsets[0])});
      } else if (array.type_id() == arrow::Type::BOOL) {
        const auto& booleans = static_cast<const arrow::BooleanArray&>(array);
        values.resize(values.size() + count);
        std::ranges::transform(std::views::iota(first, next_row), values.end() - count,
                               [&](std::int64_t row) { return static_cast<char>(booleans.Value(row)); });
      } else {
        const std::int64_t width = array.type()->byte_width();
        add_values({array.data()->GetValues<char>(1, (array.offset() + first) * width),
                    static_cast<std::size_t>(count * width)});
      }
    };
    if (array.length() == 0) continue;
    arrow::internal::VisitSetBitRunsVoid(array.null_bitmap_data(), array.offset(), array.length(), add_run);
    add_nulls_before(array.length());
    streams.values.add_bytes(values.data(), values.size());
    add_numbers(streams.lengths, lengths);
    add_numbers(streams.nulls, null_rows);
  }
  rows_ += batch.rows.size();
}

std::string PartDigest::hex() const {
  std::set<std::string> columns;
  for (const Streams& streams : streams_) {
    columns.insert(streams.values.hex() + streams.lengths.hex() + streams.nulls.hex());
  }
  Digest whole;
  for (const std::string& column : columns) whole.add(column);
  return whole.add(std::to_string(rows_)).hex();
}

}  // namespace sheaf
