// The steps that the scanners of rows and of shared strings are made of. Each accepts one spelling and nothing else.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/digits.h"
#include "base/text.h"
#include "formats/containers/sixteen_bytes.h"

namespace sheaf {

// Markup that is known when compiling, so that matching it takes a comparison or two.
struct Markup {
  std::array<char, 40> bytes{};
  std::size_t size = 0;

  consteval Markup() = default;
  consteval Markup(const char* text) {
    while (*text != '\0') bytes[size++] = *text++;
  }

  // With "x:" before each element's name, as the Open XML SDK and all that is built on it write.
  consteval Markup prefixed() const {
    Markup result;
    for (std::size_t at = 0; at < size; ++at) {
      result.bytes[result.size++] = bytes[at];
      const bool opens = bytes[at] == '<' && bytes[at + 1] != '/';
      const bool closes = bytes[at] == '/' && at > 0 && bytes[at - 1] == '<';
      if (!opens && !closes) continue;
      result.bytes[result.size++] = 'x';
      result.bytes[result.size++] = ':';
    }
    return result;
  }
};

// A few bytes that are expected again, as a row's number is in the reference of each of its cells.
struct Repeat {
  std::uint64_t bytes = 1;
  std::uint64_t mask = 0;
  std::size_t size = 0;
};

// The bytes among sixteen that end character data or may make it mean something else.
inline std::uint32_t text_stops(const char* at) {
  const SixteenBytes bytes(at);
  return bytes.equal_to('<', '&', '_') | bytes.unprintable();
}

// Where character data ends, or null unless it means just what it says: valid UTF-8 with no entity, carriage return or
// _xHHHH_ escape.
const char* end_of_literal_text(const char* at);

// The values of the attributes of <row> and <f> that matter.
struct OtherAttributes {
  std::string_view hidden;
  std::string_view outline_level;
  std::string_view shared_index;
};

// Where a tag's remaining attributes end, or null if one is the reference `r` or is not plainly written.
const char* end_of_other_attributes(const char* at, OtherAttributes& found);

// Reads bytes that are followed by XmlRecordHandler::kPadding zeros, which no step accepts. After a step that fails,
// unless it says otherwise or is an eat(), the position means nothing.
template <bool Prefixed>
class XmlCursor {
 public:
  explicit XmlCursor(const char* at) : at_(at) {}

  const char* position() const { return at_; }

  template <Markup Plain>
  [[gnu::always_inline]] bool eat() {
    static constexpr Markup kExpected = Prefixed ? Plain.prefixed() : Plain;
    if (std::memcmp(at_, kExpected.bytes.data(), kExpected.size) != 0) return false;
    at_ += kExpected.size;
    return true;
  }

  // One to nine digits.
  bool digits(std::uint32_t& number) {
    const char* first = at_;
    std::uint32_t value = 0;
    for (; is_digit(*at_); ++at_) value = value * 10 + (*at_ - '0');
    number = value;
    return at_ != first && at_ - first <= 9;
  }

  // One to seven digits that end the character data, read all at once. If it fails, nothing is taken.
  [[gnu::always_inline]] bool small_number(std::string_view& value, std::uint32_t& number) {
    const EightDigits digits(at_);
    const int size = digits.count();
    if (size == 0 || size == 8 || at_[size] != '<') return false;
    value = {at_, at_ + size};
    at_ += size;
    number = digits.value(size);
    return true;
  }

  // What was passed since `first`, to be met again. If that is more than eight bytes, it matches nothing.
  Repeat repeat_since(const char* first) const {
    const auto size = static_cast<std::size_t>(at_ - first);
    if (size > 8) return {};
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - 8 * size);
    return {XmlCursor(first).eight_bytes() & mask, mask, size};
  }

  [[gnu::always_inline]] bool eat_again(const Repeat& repeat) {
    if ((eight_bytes() & repeat.mask) != repeat.bytes) return false;
    at_ += repeat.size;
    return true;
  }

  // One to three capitals, as a column from 0.
  bool letters(std::uint32_t& column) {
    const char* first = at_;
    std::uint32_t value = 0;
    for (; *at_ >= 'A' && *at_ <= 'Z'; ++at_) value = value * 26 + (*at_ - 'A' + 1);
    column = value - 1;
    return at_ != first && at_ - first <= 3;
  }

  [[gnu::always_inline]] bool text(std::string_view& value) {
    const char* first = at_;
    // Long enough for any number, and for most texts.
    at_ += std::countr_zero(text_stops(at_) | text_stops(at_ + 16) << 16);
    if (*at_ != '<') at_ = end_of_literal_text(at_);
    if (at_ == nullptr) return false;
    value = {first, at_};
    return true;
  }

  // `<t>text</t>`, which shared and inline strings both hold.
  bool text_element(std::string_view& value) {
    return (eat<"<t>">() || eat<"<t xml:space=\"preserve\">">()) && text(value) && eat<"</t>">();
  }

  bool other_attributes(OtherAttributes& found) {
    if (*at_ == ' ') at_ = end_of_other_attributes(at_, found);
    return at_ != nullptr;
  }

  // With its entities as they are written.
  std::string_view raw_text() {
    const char* first = at_;
    at_ += std::strcspn(at_, "<");
    return {first, at_};
  }

  // Whether there was any.
  bool skip_space() {
    const char* first = at_;
    while (*at_ == ' ' || *at_ == '\n' || *at_ == '\r' || *at_ == '\t') ++at_;
    return at_ != first;
  }

 private:
  std::uint64_t eight_bytes() const {
    std::uint64_t word = 0;
    std::memcpy(&word, at_, sizeof word);
    return word;
  }

  const char* at_;
};

}  // namespace sheaf
