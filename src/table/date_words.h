// The names of months and weekdays in about forty languages.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace sheaf {

// A set of languages, with one bit for each.
using Languages = std::uint64_t;
inline constexpr Languages kAllLanguages = ~Languages{0};

struct DateLanguage {
  std::string_view code;  // "pl"
  std::string_view name;  // "Polish"
  std::string_view months;
  std::string_view weekdays;
};

// In the order of their bits. English is the first.
std::span<const DateLanguage> date_languages();

// What a word means in some languages. Most words have one meaning; "lis" is October in Croatian and November in Czech.
struct MonthName {
  std::uint16_t id = 0;  // From 1.
  int month = 0;         // From 1; 0 in the entry that stands for all the meanings of a word that has several.
  Languages languages = 0;
  std::vector<std::uint16_t> meanings;  // The ids of the entries that have a month.
};

// In any letter case, without its full stop. Null for another word.
const MonthName* find_month_name(std::string_view word);
const MonthName& month_name(std::uint16_t id);

// The meanings that the word has in these languages, or all its meanings if it is in none of them.
std::vector<const MonthName*> meanings_in(const MonthName& name, Languages languages);

bool is_weekday(std::string_view word);

}  // namespace sheaf
