#include "table/parquet/encodings.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

namespace sheaf {
namespace {

// Each value is stored as a whole word, of which the next value overwrites what it does not need.
constexpr std::size_t kWordBytes = 8;
constexpr int kWidestPacked = 56;

// Lowest bit first, filled up with zeros to a multiple of eight values. The width is at most kWidestPacked, or 64.
template <class Unsigned>
void append_packed(std::string& bytes, std::span<const Unsigned> values, int width) {
  if (width == 64) {
    bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    return;
  }
  const std::size_t size = (values.size() + 7) / 8 * width;
  char* out = extend(bytes, size + kWordBytes);
  char* const end = out + size;
  std::uint64_t word = 0;
  int bits = 0;
  for (const std::uint64_t value : values) {
    word |= value << bits;
    bits += width;
    std::memcpy(out, &word, kWordBytes);
    out += bits >> 3;
    word >>= bits & ~7;
    bits &= 7;
  }
  std::fill(out + (bits > 0 ? 1 : 0), end, '\0');
  bytes.resize(bytes.size() - kWordBytes);
}

// A block is the least of its differences, and then four groups of what each is more than that. The differences may
// overflow, as the format allows.
template <class Signed>
void append_delta_blocks(std::string& bytes, std::span<const Signed> values) {
  using Unsigned = std::make_unsigned_t<Signed>;
  constexpr std::size_t kGroups = 4;
  constexpr std::size_t kGroup = 64;
  append_varint(bytes, kGroups * kGroup);
  append_varint(bytes, kGroups);
  append_varint(bytes, values.size());
  append_zigzag(bytes, values.empty() ? 0 : values[0]);
  std::array<Unsigned, kGroups * kGroup> steps;
  for (std::size_t first = 1; first < values.size(); first += steps.size()) {
    const std::size_t count = std::min(steps.size(), values.size() - first);
    Signed least = std::numeric_limits<Signed>::max();
    for (std::size_t at = 0; at < count; ++at) {
      steps[at] = static_cast<Unsigned>(values[first + at]) - static_cast<Unsigned>(values[first + at - 1]);
      least = std::min(least, static_cast<Signed>(steps[at]));
    }
    std::fill(steps.begin() + count, steps.end(), least);
    append_zigzag(bytes, least);
    const std::size_t widths = bytes.size();
    bytes.append(kGroups, '\0');
    for (std::size_t group = 0; group * kGroup < count; ++group) {
      const std::span<Unsigned> own(&steps[group * kGroup], kGroup);
      Unsigned any_bits = 0;
      for (Unsigned& step : own) any_bits |= step -= static_cast<Unsigned>(least);
      const int width = std::bit_width(any_bits) > kWidestPacked ? 64 : std::bit_width(any_bits);
      bytes[widths + group] = static_cast<char>(width);
      if (width > 0) append_packed<Unsigned>(bytes, own, width);
    }
  }
}

// The two kinds of run in Parquet's hybrid of run lengths and packed bits.
void start_repeat(std::string& bytes, std::uint64_t count) { append_varint(bytes, count << 1); }
void start_packed(std::string& bytes, std::uint64_t count) { append_varint(bytes, (count + 7) / 8 << 1 | 1); }

}  // namespace

void append_varint(std::string& bytes, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

void append_zigzag(std::string& bytes, std::int64_t number) {
  append_varint(bytes, static_cast<std::uint64_t>(number) << 1 ^ static_cast<std::uint64_t>(number >> 63));
}

void append_deltas(std::string& bytes, std::span<const std::int32_t> values) { append_delta_blocks(bytes, values); }
void append_deltas(std::string& bytes, std::span<const std::int64_t> values) { append_delta_blocks(bytes, values); }

void append_bits(std::string& bytes, std::span<const std::uint8_t> values) { append_packed(bytes, values, 1); }

void append_indices(std::string& bytes, std::span<const std::uint32_t> indices) {
  std::uint32_t any_bits = 1;
  for (const std::uint32_t index : indices) any_bits |= index;
  const int width = std::bit_width(any_bits);
  bytes += static_cast<char>(width);
  if (std::ranges::all_of(indices, [&](std::uint32_t index) { return index == indices[0]; })) {
    start_repeat(bytes, indices.size());
    bytes.append(reinterpret_cast<const char*>(indices.data()), (width + 7) / 8);
  } else {
    start_packed(bytes, indices.size());
    append_packed(bytes, indices, width);
  }
}

void append_levels(std::string& bytes, std::span<const std::uint8_t> has_value, std::int64_t rows,
                   std::int64_t values) {
  std::string levels;
  if (values == 0 || values == rows) {
    start_repeat(levels, rows);
    levels += values == 0 ? '\0' : '\1';
  } else {
    start_packed(levels, rows);
    levels.append(reinterpret_cast<const char*>(has_value.data()), has_value.size());
  }
  const auto size = static_cast<std::uint32_t>(levels.size());
  bytes.append(reinterpret_cast<const char*>(&size), sizeof size).append(levels);
}

}  // namespace sheaf
