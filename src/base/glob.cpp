#include "base/glob.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace sheaf {
namespace {

// Control characters stand for a `*` and a `?` that are meant as themselves. A backslash would not do: names hold them.
constexpr char kLiteralStar = '\x01';
constexpr char kLiteralQuestion = '\x02';

char plain_character(char c) {
  if (c == kLiteralStar) return '*';
  return c == kLiteralQuestion ? '?' : c;
}

// Matches by going back only to the last star, which keeps the time within pattern times text.
// `step` gives the place after text[at] if the pattern's item matches there, and 0 if not.
template <class Sequence, class IsStar, class Step>
bool match_with_stars(const Sequence& pattern, const Sequence& text, IsStar is_star, Step step) {
  std::size_t item = 0;
  std::size_t at = 0;
  std::size_t after_star = 0;
  std::size_t star_end = 0;
  while (at < text.size()) {
    if (item < pattern.size() && is_star(pattern[item])) {
      after_star = ++item;
      star_end = at;
    } else if (const std::size_t next = item < pattern.size() ? step(pattern[item], at) : 0) {
      ++item;
      at = next;
    } else if (after_star != 0) {
      item = after_star;
      at = ++star_end;
    } else {
      return false;
    }
  }
  return std::all_of(pattern.begin() + item, pattern.end(), is_star);
}

}  // namespace

bool wildcard_match(std::string_view pattern, std::string_view name) {
  const std::string text = fold_case(name);
  const auto continues = [&](std::size_t at) { return at < text.size() && continues_character(text[at]); };
  const auto step = [&](char wanted, std::size_t at) -> std::size_t {
    if (wanted != '?') return plain_character(wanted) == text[at] ? at + 1 : 0;
    if (continues(at)) return 0;
    while (continues(at + 1)) ++at;
    return at + 1;
  };
  return match_with_stars(fold_case(pattern), text, [](char c) { return c == '*'; }, step);
}

bool glob_match(std::string_view pattern, std::string_view path) {
  const std::vector<std::string> names = split(path, '/');
  return match_with_stars(
      split(pattern, '/'), names, [](const std::string& name) { return name == "**"; },
      [&](const std::string& wanted, std::size_t at) { return wildcard_match(wanted, names[at]) ? at + 1 : 0; });
}

bool has_wildcard(std::string_view pattern) { return pattern.find_first_of("*?") != std::string_view::npos; }

std::string literal_pattern(std::string_view text) {
  std::string pattern(text);
  std::ranges::replace(pattern, '*', kLiteralStar);
  std::ranges::replace(pattern, '?', kLiteralQuestion);
  return pattern;
}

std::string plain_text(std::string_view pattern) {
  std::string text(pattern);
  std::ranges::transform(text, text.begin(), plain_character);
  return text;
}

}  // namespace sheaf
