#include "table/parquet/column_chunk.h"

#include <arrow/array/data.h>
#include <arrow/util/bit_util.h>
#include <arrow/util/bitmap_ops.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "table/parquet/encodings.h"

namespace sheaf {
namespace {

using Physical = parquet::Type;

constexpr std::size_t kPageBytes = 256 << 10;
constexpr std::int64_t kMostPageRows = 1 << 20;
// An array is taken this many rows at a time, so that a long one makes no huge page.
constexpr std::int64_t kSliceRows = 8 << 10;
// Whether a dictionary pays is judged by the first texts. One that grows past its limit serves the earlier pages only.
constexpr std::size_t kSampleTexts = 8 << 10;
constexpr std::size_t kMostDictionaryBytes = 1 << 20;

using Decimal = __int128_t;

template <std::size_t Width, class RowAt>
void append_fixed(std::string& values, const arrow::ArrayData& array, std::int64_t count, RowAt row_at) {
  const char* const first = array.GetValues<char>(1, array.offset * static_cast<std::int64_t>(Width));
  char* const out = extend(values, count * Width);
  for (std::int64_t at = 0; at < count; ++at) std::memcpy(out + at * Width, first + row_at(at) * Width, Width);
}

template <class RowAt>
void append_texts(std::string& values, const arrow::ArrayData& array, std::int64_t count, RowAt row_at) {
  constexpr std::int32_t kShort = 32;  // Copying this much always costs less than a call that copies what is needed.
  const auto* const starts = array.GetValues<std::int32_t>(1);
  const char* const texts = array.GetValues<char>(2, 0);
  const std::int32_t end = starts[row_at(count - 1) + 1];
  char* out = extend(values, count * sizeof end + end - starts[row_at(0)] + kShort);
  for (std::int64_t at = 0; at < count; ++at) {
    const std::int32_t start = starts[row_at(at)];
    const std::int32_t size = starts[row_at(at) + 1] - start;
    std::memcpy(out, &size, sizeof size);
    out += sizeof size;
    if (size <= kShort && end - start >= kShort) {
      std::memcpy(out, texts + start, kShort);
    } else {
      std::copy_n(texts + start, size, out);
    }
    out += size;
  }
  values.resize(out - values.data());
}

// Big-endian, in as many bytes as the column's precision needs.
void append_decimal(std::string& bytes, const char* decimal, int width) {
  std::reverse_copy(decimal, decimal + width, extend(bytes, width));
}

}  // namespace

ColumnChunk::ColumnChunk(const parquet::ColumnDescriptor& column, PageCompressor& compressor)
    : column_(column), compressor_(compressor) {}

void ColumnChunk::add(const arrow::ArrayData& array) {
  const std::int64_t nulls = array.GetNullCount();
  nulls_ += nulls;
  for (std::int64_t first = 0; first < array.length; first += kSliceRows) {
    const std::int64_t rows = std::min(kSliceRows, array.length - first);
    has_value_.resize((page_rows_ + rows + 7) / 8);
    if (nulls == 0) {
      arrow::bit_util::SetBitsTo(has_value_.data(), page_rows_, rows, true);
      add_values(array, rows, [first](std::int64_t at) { return first + at; });
    } else if (nulls < array.length) {
      const auto* const valid = array.GetValues<std::uint8_t>(0, 0);
      arrow::internal::CopyBitmap(valid, array.offset + first, rows, has_value_.data(), page_rows_);
      std::array<std::uint16_t, kSliceRows> filled;
      std::int64_t count = 0;
      for (std::int64_t row = 0; row < rows; ++row) {
        filled[count] = static_cast<std::uint16_t>(row);
        count += arrow::bit_util::GetBit(valid, array.offset + first + row) ? 1 : 0;
      }
      if (count > 0) add_values(array, count, [&](std::int64_t at) { return first + filled[at]; });
    }
    page_rows_ += rows;
    if (values_.size() >= kPageBytes || page_rows_ >= kMostPageRows) end_page();
  }
}

template <class RowAt>
void ColumnChunk::add_values(const arrow::ArrayData& array, std::int64_t count, RowAt row_at) {
  page_values_ += count;
  switch (column_.physical_type()) {
    case Physical::BYTE_ARRAY: return append_texts(values_, array, count, row_at);
    case Physical::INT32: return append_fixed<4>(values_, array, count, row_at);
    case Physical::FIXED_LEN_BYTE_ARRAY: return append_fixed<sizeof(Decimal)>(values_, array, count, row_at);
    case Physical::BOOLEAN: {
      const auto* const bits = array.GetValues<std::uint8_t>(1, 0);
      const std::int64_t offset = array.offset;
      char* const out = extend(values_, count);
      for (std::int64_t at = 0; at < count; ++at) out[at] = arrow::bit_util::GetBit(bits, offset + row_at(at)) ? 1 : 0;
      return;
    }
    default: return append_fixed<8>(values_, array, count, row_at);
  }
}

void ColumnChunk::end_page() {
  std::string body;
  body.reserve(has_value_.size() + values_.size() + 64);
  append_levels(body, has_value_, page_rows_, page_values_);
  const parquet::Encoding::type encoding = encode_values(body);
  compressor_.add_data_page(pages_, body, page_rows_, encoding);
  has_value_.clear();
  values_.clear();
  page_rows_ = page_values_ = 0;
}

parquet::Encoding::type ColumnChunk::encode_values(std::string& body) {
  if (page_values_ == 0) return parquet::Encoding::PLAIN;
  switch (column_.physical_type()) {
    case Physical::INT32:
      append_deltas(body, measured_values<std::int32_t>());
      return parquet::Encoding::DELTA_BINARY_PACKED;
    case Physical::INT64:
      append_deltas(body, measured_values<std::int64_t>());
      return parquet::Encoding::DELTA_BINARY_PACKED;
    case Physical::BOOLEAN: append_bits(body, measured_values<std::uint8_t>()); break;
    case Physical::FIXED_LEN_BYTE_ARRAY: encode_decimals(body); break;
    case Physical::DOUBLE:
      measured_values<double>();
      body += values_;
      break;
    default:
      if (encode_by_dictionary(body)) return parquet::Encoding::RLE_DICTIONARY;
      body += values_;
  }
  return parquet::Encoding::PLAIN;
}

bool ColumnChunk::encode_by_dictionary(std::string& body) {
  if (!texts_repeat_ || dictionary_.plain().size() > kMostDictionaryBytes) return false;
  const bool is_first = dictionary_.size() == 0;
  const std::size_t size = values_.size();
  values_.append(TextDictionary::kPadding, '\0');
  const auto count = static_cast<std::size_t>(page_values_);
  const std::size_t sample = std::min(count, kSampleTexts);
  std::vector<std::uint32_t> indices;
  const std::string_view rest = dictionary_.index(values_, sample, indices);
  texts_repeat_ = !is_first || 4 * dictionary_.size() < 3 * sample;
  if (texts_repeat_) {
    dictionary_.index(rest, count - sample, indices);
    append_indices(body, indices);
  } else {
    dictionary_ = {};
  }
  values_.resize(size);
  return texts_repeat_;
}

void ColumnChunk::encode_decimals(std::string& body) {
  measured_values<Decimal>();
  for (std::size_t at = 0; at < values_.size(); at += sizeof(Decimal))
    append_decimal(body, &values_[at], column_.type_length());
}

// The page's values, once their least and greatest are noted. No comparison holds for a NaN, so it is neither.
template <class Number>
std::span<const Number> ColumnChunk::measured_values() {
  using Limits = std::numeric_limits<Number>;
  const std::span values(reinterpret_cast<const Number*>(values_.data()), page_values_);
  std::array<Number, 2> range{Limits::has_infinity ? Limits::infinity() : Limits::max(),
                              Limits::has_infinity ? static_cast<Number>(-Limits::infinity()) : Limits::lowest()};
  range_.copy(reinterpret_cast<char*>(range.data()), range_.size());
  auto [least, greatest] = range;
  for (const Number value : values) {
    least = value < least ? value : least;
    greatest = value > greatest ? value : greatest;
  }
  // The format asks for the zero that includes both zeros.
  if (least == 0) least = static_cast<Number>(-0.0);
  if (greatest == 0) greatest = 0;
  range = {least, greatest};
  if (least <= greatest) range_.assign(reinterpret_cast<const char*>(range.data()), sizeof range);
  return values;
}

parquet::EncodedStatistics ColumnChunk::statistics() const {
  parquet::EncodedStatistics statistics;
  statistics.set_null_count(nulls_);
  if (range_.empty()) return statistics;
  const auto bound = [&](std::size_t start) {
    if (column_.physical_type() != Physical::FIXED_LEN_BYTE_ARRAY) return range_.substr(start, range_.size() / 2);
    std::string bytes;
    append_decimal(bytes, &range_[start], column_.type_length());
    return bytes;
  };
  return statistics.set_min(bound(0)).set_max(bound(range_.size() / 2));
}

void ColumnChunk::finish(ParquetOutput& output, std::string& bytes) {
  if (page_rows_ > 0) end_page();
  Pages dictionary;
  if (dictionary_.size() > 0)
    compressor_.add_dictionary_page(dictionary, dictionary_.plain(), static_cast<std::int64_t>(dictionary_.size()));
  ChunkSummary summary{.size = std::ssize(dictionary.bytes) + std::ssize(pages_.bytes),
                       .uncompressed_size = dictionary.uncompressed_size + pages_.uncompressed_size,
                       .dictionary_size = std::ssize(dictionary.bytes),
                       .data_pages = pages_.encodings};
  // The least and greatest text rarely let a reader skip a row group, and finding them is slow.
  if (column_.physical_type() != Physical::BYTE_ARRAY) summary.statistics = statistics();
  output.describe(summary);
  bytes.append(dictionary.bytes).append(pages_.bytes);
}

}  // namespace sheaf
