#include "table/rules/worded_date.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.h"
#include "table/rules/time_spelling.h"

namespace sheaf {
namespace {

// Words that a date or its time is written with, and that say nothing: "15th of", "15 de", "2026 г.", "at".
constexpr std::string_view kFillers[] = {"st",   "nd",  "rd",   "th",  "of", "the", "at",   "de",   "del",
                                         "er",   "º",   "°",    "le",  "il", "den", "um",   "à",    "às",
                                         "a",    "las", "alle", "ore", "om", "kl",  "г",    "года", "р",
                                         "року", "в",   "r",    "m",   "d",  "g",   "gada", "ngày", "năm"};

struct DateToken {
  std::string_view word;  // Empty for a number.
  int value = 0;
  std::size_t digits = 0;
};

struct DateTokens {
  std::array<DateToken, 10> all;
  std::size_t count = 0;
  std::array<DateToken, 3> numbers;
  std::size_t number_count = 0;

  bool word_is(std::size_t index, std::string_view first, std::string_view second) const {
    return index < count && (all[index].word == first || all[index].word == second);
  }
};

// The size of the space or punctuation that `text` starts with.
std::size_t date_gap(std::string_view text) {
  switch (text[0]) {
    case ' ':
    case ',':
    case '-':
    case '/':
    case '\'': return 1;
    case '\xC2': return text.starts_with("\u00A0") ? 2 : 0;
    case '\xE2': return text.starts_with("\u202F") || text.starts_with("\u2019") ? 3 : 0;
    default: return 0;
  }
}

bool split_date(std::string_view text, DateTokens& tokens) {
  while (!text.empty()) {
    if (const std::size_t gap = text[0] == '.' ? 1 : date_gap(text)) {
      text.remove_prefix(gap);
      continue;
    }
    if (tokens.count == tokens.all.size()) return false;
    DateToken& token = tokens.all[tokens.count++];
    std::size_t size = 0;
    if (is_digit(text[0])) {
      for (; size < text.size() && is_digit(text[size]); ++size) {
        if (size == 4) return false;
        token.value = token.value * 10 + (text[size] - '0');
      }
      if (size == 3 || tokens.number_count == tokens.numbers.size()) return false;
      token.digits = size;
      tokens.numbers[tokens.number_count++] = token;
    } else {
      while (size < text.size() && !is_digit(text[size]) && date_gap(text.substr(size)) == 0) ++size;
      token.word = text.substr(0, size);
      while (token.word.ends_with('.')) token.word.remove_suffix(1);
    }
    text.remove_prefix(size);
  }
  return true;
}

bool is_filler(std::string_view word) {
  return std::ranges::any_of(kFillers, [&](std::string_view filler) { return equals_ascii_case(word, filler); });
}

// Chinese, Japanese, Korean and Vietnamese number their months.
std::optional<Value> numbered_month_date(const DateTokens& tokens, bool wanted) {
  const auto& [first, second, third] = tokens.numbers;
  if (first.digits == 4 && tokens.word_is(1, "年", "년") && tokens.word_is(3, "月", "월")) {
    if (tokens.count == 4 && wanted) return date_value({first.value, second.value, 1});
    const bool has_day = tokens.count == 6 && (tokens.word_is(5, "日", "일") || tokens.all[5].word == "号");
    return has_day ? date_value({first.value, second.value, third.value}) : Value();
  }
  if (third.digits == 4 && (tokens.word_is(1, "tháng", "thg") || tokens.word_is(2, "tháng", "thg")))
    return date_value({third.value, second.value, first.value});
  return std::nullopt;
}

struct NamedMonth {
  const MonthName* name = nullptr;
  std::size_t numbers_before = 0;
};

// Nothing unless all other words are fillers, or a weekday at either end.
NamedMonth find_named_month(const DateTokens& tokens) {
  NamedMonth found;
  bool may_be_weekday = false;  // "mar." is also Tuesday in French and Spanish.
  std::size_t numbers = 0;
  for (const DateToken& token : std::span(tokens.all).first(tokens.count)) {
    if (token.word.empty()) {
      ++numbers;
    } else if (const MonthName* name = find_month_name(token.word);
               name != nullptr && (!found.name || may_be_weekday)) {
      found = {name, numbers};
      may_be_weekday = numbers == 0 && is_weekday(token.word);
    } else if (!is_filler(token.word) && !((numbers == 0 || numbers == 2) && is_weekday(token.word))) {
      return {};
    }
  }
  return found;
}

}  // namespace

Value date_in_named_month(int year, const MonthName& name, int day, Languages languages) {
  Value value;
  if (name.month != 0) {
    value = date_value({year, name.month, day});
    value.month_name = value.shape == Shape::date ? name.id : 0;
    return value;
  }
  for (const MonthName* meaning : meanings_in(name, languages)) {
    const Value date = date_in_named_month(year, *meaning, day, languages);
    if (date.shape != Shape::date) continue;
    if (value.shape == Shape::date) {
      value.month_name = name.id;
      value.add(Trait::uncertain_month);
    } else {
      value = date;
    }
  }
  return value;
}

Value read_worded_date(std::string_view text, Languages languages, bool wanted) {
  DateTokens tokens;
  if (!split_date(text, tokens) || tokens.count == tokens.number_count) return {};
  if (const auto date = numbered_month_date(tokens, wanted)) return *date;
  if (tokens.number_count != 2 && !(wanted && tokens.number_count == 1)) return {};
  const auto [name, numbers_before] = find_named_month(tokens);
  if (name == nullptr) return {};

  const DateToken& first = tokens.numbers[0];
  if (tokens.number_count == 1) {
    // "26-Mar" and "March 26" are more likely a day without its year.
    const bool short_year = first.digits == 2 && numbers_before == 0 && (!text.contains(' ') || text.contains('\''));
    if (first.digits != 4 && !short_year) return {};
    return date_in_named_month(short_year ? year_of_two_digits(first.value) : first.value, *name, 1, languages);
  }
  const bool year_first = first.digits == 4;
  const DateToken& year = tokens.numbers[year_first ? 0 : 1];
  const DateToken& day = tokens.numbers[year_first ? 1 : 0];
  if (day.digits > 2 || year.digits == 1 || numbers_before == (year_first ? 0 : 2)) return {};
  if (year.digits == 4) {
    // "2 Pro 1000" is an article, though "pro" is December in Czech.
    const bool english = (name->languages & 1) != 0;
    return english || year.value >= 1300 ? date_in_named_month(year.value, *name, day.value, languages) : Value();
  }
  const Value date = date_in_named_month(year_of_two_digits(year.value), *name, day.value, languages);
  return wanted || date.shape == Shape::word ? date : Value::of(Shape::short_year);
}

}  // namespace sheaf
