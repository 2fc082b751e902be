// Parquet's encodings of values. Arrow's encoders take each value through several calls and checks, which cost a fifth
// of reading a CSV file; these work on a whole page at once.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace sheaf {

// Makes `bytes` longer, without clearing what is added. Returns where that starts.
inline char* extend(std::string& bytes, std::size_t more) {
  const std::size_t size = bytes.size();
  bytes.resize_and_overwrite(size + more, [](char*, std::size_t all) { return all; });
  return bytes.data() + size;
}

void append_varint(std::string& bytes, std::uint64_t number);
void append_zigzag(std::string& bytes, std::int64_t number);

// DELTA_BINARY_PACKED.
void append_deltas(std::string& bytes, std::span<const std::int32_t> values);
void append_deltas(std::string& bytes, std::span<const std::int64_t> values);

// PLAIN, for booleans that are given as 0 or 1.
void append_bits(std::string& bytes, std::span<const std::uint8_t> values);

// RLE_DICTIONARY, for at least one index.
void append_indices(std::string& bytes, std::span<const std::uint32_t> indices);

// What a page starts with: which of its rows have a value. `has_value` has a bit for each.
void append_levels(std::string& bytes, std::span<const std::uint8_t> has_value, std::int64_t rows, std::int64_t values);

}  // namespace sheaf
