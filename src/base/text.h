// Small helpers for names and for the wording of findings. Text is UTF-8 throughout.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sheaf {

constexpr bool is_digit(char c) { return static_cast<unsigned char>(c - '0') < 10; }
constexpr bool is_visible_ascii(char c) { return c > ' ' && c < 0x7F; }
constexpr char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }
// Whether a byte of UTF-8 is within a character, and not its first.
constexpr bool continues_character(char c) { return (c & 0xC0) == 0x80; }

// Takes `prefix` off the front of `text`, if it is there.
constexpr bool take_prefix(std::string_view& text, char prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(1);
  return true;
}

// As much of the start of `text` as fits in `most_bytes` without cutting a character.
std::string_view whole_characters(std::string_view text, std::size_t most_bytes);

// The slow part of trim().
std::string_view trim_spaces(std::string_view text);

// Without the white space at either end, no-break spaces included. Most texts have none, and are spared the call.
inline std::string_view trim(std::string_view text) {
  return text.empty() || (is_visible_ascii(text.front()) && is_visible_ascii(text.back())) ? text : trim_spaces(text);
}

std::string ascii_lower(std::string_view text);
constexpr bool equals_ascii_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, [](char one, char other) { return ascii_lower(one) == ascii_lower(other); });
}

// Takes `word`, in any letter case, off the front of `text`, if it is there.
inline bool take_any_case(std::string_view& text, std::string_view word) {
  if (!equals_ascii_case(text.substr(0, word.size()), word)) return false;
  text.remove_prefix(word.size());
  return true;
}

// `list` has a space before and after each of its words.
bool lists_word(std::string_view list, std::string_view word);

// The key under which names are compared: case folded, in NFC.
std::string fold_case(std::string_view text);

// The order in which files are taken: without regard to case, then by bytes.
bool path_less(std::string_view left, std::string_view right);

std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

// The whole text as a decimal integer.
std::optional<std::int64_t> parse_integer(std::string_view text);
// The whole text as a finite number, such as -1.5 or 2e3.
std::optional<double> parse_finite(std::string_view text);

// Two hexadecimal digits for each byte, in lower case.
std::string to_hex(std::string_view bytes);
// The byte that two hexadecimal digits at the start of `text` stand for.
std::optional<char> leading_hex_byte(std::string_view text);

// In double quotes, and cut short if it is long.
std::string in_quotes(std::string_view text);

// "a", "a and b", "a, b, c and 4 more". `total` counts items that the caller has already left out too.
std::string list_some(const std::vector<std::string>& items, std::size_t shown = 3, std::int64_t total = 0);

// As list_some, with each item in quotes.
std::string list_quoted(const std::vector<std::string>& items, std::size_t shown = 20);

// "1,840"
std::string with_thousands(std::int64_t number);

// "1 row", "1,840 rows". The plural adds an s.
std::string count_of(std::int64_t count, std::string_view noun);

// `Did you mean "sheet"? ` for the candidate nearest to a misspelt word, or nothing when none is near.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace sheaf
