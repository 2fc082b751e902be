// Reading decimal digits, for the loops over every cell.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/text.h"

namespace sheaf {

struct TakenNumber {
  int value = 0;
  std::size_t digits = 0;
};

// Takes the digits off the front of `text`, but no more than `most`, which is under ten.
constexpr TakenNumber take_digits(std::string_view& text, std::size_t most) {
  TakenNumber number;
  for (; number.digits < std::min(most, text.size()) && is_digit(text[number.digits]); ++number.digits) {
    number.value = number.value * 10 + (text[number.digits] - '0');
  }
  text.remove_prefix(number.digits);
  return number;
}

// Eight characters in one word.
class EightDigits {
 public:
  explicit EightDigits(const char* at) : EightDigits(load<std::uint64_t>(at)) {}

  // The start of a text that is not empty. Nothing past its end is read, and what is missing is no digit.
  static EightDigits first_of(std::string_view text) {
    const std::size_t size = text.size();
    if (size >= 8) return EightDigits(text.data());
    const auto part = [&]<class Part>(std::size_t at) { return std::uint64_t{load<Part>(text.data() + at)} << 8 * at; };
    if (size >= 4) return EightDigits(part.operator()<std::uint32_t>(0) | part.operator()<std::uint32_t>(size - 4));
    const auto byte = [&](std::size_t at) { return part.operator()<std::uint8_t>(at); };
    return EightDigits(byte(0) | byte(size / 2) | byte(size - 1));
  }

  // Without the first `count`, which is under eight.
  EightDigits after(int count) const { return EightDigits((word_ ^ kZeros) >> 8 * count); }

  // How many of them are digits, before the first that is none.
  int count() const { return std::countr_zero((word_ | (word_ + 6 * kEachByte)) & (0xF0 * kEachByte)) / 8; }

  // Of the first `count` digits, at least one. Neighbours are joined into pairs, then fours, then all eight.
  std::uint32_t value(int count) const {
    std::uint64_t word = word_ << (64 - 8 * count);
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    return static_cast<std::uint32_t>(word * 10'000 + (word >> 32));
  }

 private:
  static constexpr std::uint64_t kEachByte = 0x0101010101010101;
  static constexpr std::uint64_t kZeros = '0' * kEachByte;

  explicit EightDigits(std::uint64_t characters) : word_(characters ^ kZeros) {}

  template <class Word>
  static Word load(const char* at) {
    Word word = 0;
    std::memcpy(&word, at, sizeof word);
    return word;
  }

  std::uint64_t word_;
};

// Digits, and perhaps one other character and more digits: 1234 or 12.34.
struct PlainDigits {
  std::uint64_t all = 0;  // Of both parts, as one number.
  int whole = 0;          // How many there are in the first part; 0 if the text is not of this form.
  int decimals = 0;
};

// For a text that is not empty. It may have up to 19 digits. They are read a word at a time, since a loop over digits
// ends where the processor cannot foresee.
[[gnu::always_inline]] inline PlainDigits plain_digits(std::string_view text) {
  static constexpr std::uint32_t kPowers[] = {1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};
  const auto size = static_cast<int>(text.size());
  const EightDigits first = EightDigits::first_of(text);
  PlainDigits digits{.whole = first.count()};
  if (digits.whole == 0 || text.size() > 20) return {};
  digits.all = first.value(digits.whole);
  if (digits.whole == 8) [[unlikely]] {
    for (; digits.whole < size && is_digit(text[digits.whole]); ++digits.whole)
      digits.all = digits.all * 10 + (text[digits.whole] - '0');
    if (digits.whole > 19) return {};
  }
  if (digits.whole == size) return digits;
  digits.decimals = size - digits.whole - 1;
  if (digits.decimals == 0) return {};
  int left = digits.decimals;
  for (; left > 8; left -= 8) {
    const EightDigits next(text.data() + size - left);
    if (next.count() < 8) return {};
    digits.all = digits.all * kPowers[8] + next.value(8);
  }
  const EightDigits last = (size >= 8 ? EightDigits(text.data() + size - 8) : first).after(std::min(size, 8) - left);
  if (last.count() < left) return {};
  digits.all = digits.all * kPowers[left] + last.value(left);
  return digits;
}

}  // namespace sheaf
