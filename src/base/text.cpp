#include "base/text.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <numeric>

namespace sheaf {
namespace {

constexpr std::string_view kSpaces[] = {" ", "\t", "\r", "\n", "\u00A0", "\u202F", "\u200B", "\uFEFF"};

// Counts a swap of two neighbours as one edit, since that is the commonest slip of the fingers.
std::size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<std::size_t> before(right.size() + 1);
  std::vector<std::size_t> last(right.size() + 1);
  std::vector<std::size_t> row(right.size() + 1);
  std::ranges::iota(row, 0);
  for (std::size_t i = 1; i <= left.size(); ++i) {
    before.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= right.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1];
      if (swapped) row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string_view whole_characters(std::string_view text, std::size_t most_bytes) {
  while (most_bytes > 0 && most_bytes < text.size() && continues_character(text[most_bytes])) --most_bytes;
  return text.substr(0, most_bytes);
}

std::string_view trim_spaces(std::string_view text) {
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    for (const std::string_view space : kSpaces) {
      while (text.starts_with(space)) text.remove_prefix(space.size());
      while (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = ascii_lower(c);
  return lower;
}

bool lists_word(std::string_view list, std::string_view word) {
  const std::string spaced = " " + std::string(word) + " ";
  // string_view's own search stops at every space.
  return !word.empty() && memmem(list.data(), list.size(), spaced.data(), spaced.size()) != nullptr;
}

std::string fold_case(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; })) return ascii_lower(text);
  utf8proc_uint8_t* folded = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), static_cast<utf8proc_ssize_t>(text.size()),
                   &folded, static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
  const std::unique_ptr<void, decltype(&std::free)> owner(folded, &std::free);
  if (size < 0) return ascii_lower(text);  // A local file's name need not be UTF-8.
  return {reinterpret_cast<const char*>(folded), static_cast<std::size_t>(size)};
}

bool path_less(std::string_view left, std::string_view right) {
  const int order = fold_case(left).compare(fold_case(right));
  return order != 0 ? order < 0 : left < right;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0;;) {
    const std::size_t end = text.find(separator, start);
    parts.emplace_back(text.substr(start, end - start));
    if (end == std::string_view::npos) return parts;
    start = end + 1;
  }
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i != 0) text += separator;
    text += parts[i];
  }
  return text;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

std::optional<double> parse_finite(std::string_view text) {
  double number = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string to_hex(std::string_view bytes) {
  std::string hex;
  for (const char byte : bytes) hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return hex;
}

std::optional<char> leading_hex_byte(std::string_view text) {
  unsigned char byte = 0;
  if (text.size() < 2 || std::from_chars(text.data(), text.data() + 2, byte, 16).ptr != text.data() + 2)
    return std::nullopt;
  return static_cast<char>(byte);
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 120;
  return fmt::format("\"{}{}\"", whole_characters(text, kLongest), text.size() > kLongest ? "..." : "");
}

std::string list_some(const std::vector<std::string>& items, std::size_t shown, std::int64_t total) {
  std::vector<std::string> first(items.begin(), items.begin() + std::min(shown, items.size()));
  const std::int64_t more = std::max(total, std::ssize(items)) - std::ssize(first);
  if (more > 0) return fmt::format("{} and {} more", join(first, ", "), with_thousands(more));
  if (first.size() < 2) return join(first, "");
  const std::string last = first.back();
  first.pop_back();
  return fmt::format("{} and {}", join(first, ", "), last);
}

std::string list_quoted(const std::vector<std::string>& items, std::size_t shown) {
  std::vector<std::string> quoted;
  for (std::size_t i = 0; i < std::min(shown, items.size()); ++i) quoted.push_back(in_quotes(items[i]));
  return list_some(quoted, shown, std::ssize(items));
}

std::string with_thousands(std::int64_t number) {
  std::string digits = std::to_string(number);
  const std::ptrdiff_t first = number < 0 ? 1 : 0;
  for (auto at = std::ssize(digits) - 3; at > first; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string count_of(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_thousands(count), noun, count == 1 ? "" : "s");
}

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t kLongestCompared = 200;
  const std::string folded = fold_case(word.substr(0, kLongestCompared));
  std::size_t least = std::max<std::size_t>(2, folded.size() / 3) + 1;
  const std::string* nearest = nullptr;
  for (const std::string& candidate : candidates) {
    const std::size_t distance = edit_distance(folded, fold_case(candidate.substr(0, kLongestCompared)));
    if (distance < least && distance < folded.size()) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest != nullptr ? fmt::format("Did you mean {}? ", in_quotes(*nearest)) : "";
}

}  // namespace sheaf
