#include "formats/biff/sum_tokens.h"

namespace sheaf {
namespace {

// Those from 0x20 come in three classes, 0x20 apart, which mean the same here.
enum Token : std::uint8_t {
  shared_token = 0x01,
  plus_token = 0x12,
  attribute_token = 0x19,
  integer_token = 0x1E,
  function_token = 0x22,
  area_token = 0x25,
  relative_area_token = 0x2D,
};

std::int64_t signed_bits(std::uint32_t value, int bits) {
  return static_cast<std::int32_t>(value << (32 - bits)) >> (32 - bits);
}

// In a shared formula, an edge that is marked as relative is a distance from the cell that uses it.
SumPattern take_summed_area(Fields& tokens, Biff format, bool may_be_relative) {
  constexpr std::uint16_t kColumnIsRelative = 0x4000;
  constexpr std::uint16_t kRowIsRelative = 0x8000;
  const bool xls = format == Biff::xls;
  const auto take_corner = [&](std::uint32_t row, SumPattern::Edge& row_edge, SumPattern::Edge& column_edge) {
    const std::uint16_t column = tokens.u16();
    row_edge = {std::int64_t{row} + 1};
    column_edge = {column & 0x3FFF};
    if (may_be_relative && (column & kRowIsRelative) != 0) row_edge = {signed_bits(row, xls ? 16 : 20), true};
    if (may_be_relative && (column & kColumnIsRelative) != 0) column_edge = {signed_bits(column, xls ? 8 : 14), true};
  };
  const std::uint32_t top = take_index(tokens, format);
  const std::uint32_t bottom = take_index(tokens, format);
  SumPattern sum;
  take_corner(top, sum.top, sum.left);
  take_corner(bottom, sum.bottom, sum.right);
  return sum;
}

}  // namespace

Fields take_tokens(Fields& body, Biff format) {
  if (body.size() < 4) return {};
  const std::uint32_t size = take_index(body, format);
  return size <= body.size() ? Fields(body.bytes(size)) : Fields();
}

bool points_to_shared_formula(Fields tokens) { return tokens.size() == 5 && tokens.u8() == shared_token; }

std::optional<SumPattern> biff_sum(Fields tokens, Biff format) {
  constexpr std::uint16_t kSum = 4;
  constexpr std::uint16_t kSubtotal = 344;
  constexpr std::uint8_t kSumAttribute = 0x10;
  constexpr std::uint8_t kSpaceOrVolatile = 0x41;
  std::optional<SumPattern> sum;
  std::optional<std::uint16_t> subtotal_function;
  bool called = false;
  while (!tokens.empty()) {
    const std::uint8_t raw = tokens.u8();
    const int token = raw < 0x20 ? raw : (raw & 0x1F) | 0x20;
    if (token == attribute_token && tokens.size() >= 3) {
      const std::uint8_t kind = tokens.u8();
      tokens.skip(2);
      if ((kind & ~kSpaceOrVolatile) == 0) continue;
      if (kind != kSumAttribute || !sum || subtotal_function) return std::nullopt;
      called = true;
    } else if (token == integer_token && tokens.size() >= 2 && !sum && !subtotal_function) {
      subtotal_function = tokens.u16();
    } else if ((token == area_token || token == relative_area_token) && !sum &&
               tokens.size() >= (format == Biff::xls ? 8 : 12)) {
      sum = take_summed_area(tokens, format, token == relative_area_token);
    } else if (token == function_token && tokens.size() >= 3 && sum && !called) {
      const std::uint8_t arguments = tokens.u8();
      if (tokens.u16() != (subtotal_function ? kSubtotal : kSum) || arguments != (subtotal_function ? 2 : 1))
        return std::nullopt;
      sum->adds = !subtotal_function || subtotal_adds(*subtotal_function);
      called = true;
    } else if (token != plus_token) {
      return std::nullopt;
    }
  }
  return called ? sum : std::nullopt;
}

}  // namespace sheaf
