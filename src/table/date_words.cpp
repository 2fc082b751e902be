#include "table/date_words.h"

#include <algorithm>
#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"

namespace sheaf {
namespace {

// Months are parted by bars, and the spellings of one by spaces.
constexpr DateLanguage kDateLanguages[] = {
#include "table/date_words.inc"
};
static_assert(std::size(kDateLanguages) <= 64);

std::string date_word_key(std::string_view word) {
  if (std::ranges::all_of(word, [](char c) { return c > 0; })) return ascii_lower(word);
  std::string key = fold_case(word);
  // The Turkish capital İ folds to an i with a second dot.
  if (const std::size_t dot = key.find("i\u0307"); dot != std::string::npos) key.erase(dot + 1, 2);
  return key;
}

struct DateWords {
  std::vector<MonthName> names{1};  // By id.
  std::unordered_map<std::string, std::uint16_t> ids;
  std::unordered_set<std::string> weekdays;

  DateWords() {
    std::map<std::string, std::map<int, Languages>> meanings;
    Languages language = 1;
    for (const DateLanguage& each : kDateLanguages) {
      int month = 0;
      for (const std::string& spellings : split(each.months, '|')) {
        ++month;
        for (const std::string& word : split(spellings, ' ')) meanings[date_word_key(word)][month] |= language;
      }
      for (const std::string& word : split(each.weekdays, ' ')) weekdays.insert(date_word_key(word));
      language <<= 1;
    }
    for (const auto& [word, months] : meanings) {
      MonthName all;
      for (const auto& [month, languages] : months) {
        all.meanings.push_back(add({.month = month, .languages = languages}));
        all.languages |= languages;
      }
      ids[word] = months.size() == 1 ? all.meanings[0] : add(all);
    }
  }

  std::uint16_t add(MonthName name) {
    name.id = static_cast<std::uint16_t>(names.size());
    if (name.month != 0) name.meanings = {name.id};
    return names.emplace_back(std::move(name)).id;
  }
};

// Made when a cell first looks like a date with a word in it, so that other files do not pay for it.
const DateWords& date_words() {
  static const DateWords words;
  return words;
}

}  // namespace

std::span<const DateLanguage> date_languages() { return kDateLanguages; }

const MonthName* find_month_name(std::string_view word) {
  const DateWords& words = date_words();
  const auto found = words.ids.find(date_word_key(word));
  return found == words.ids.end() ? nullptr : &words.names[found->second];
}

const MonthName& month_name(std::uint16_t id) { return date_words().names[id]; }

std::vector<const MonthName*> meanings_in(const MonthName& name, Languages languages) {
  if ((name.languages & languages) == 0) languages = kAllLanguages;
  std::vector<const MonthName*> found;
  for (const std::uint16_t id : name.meanings) {
    if ((month_name(id).languages & languages) != 0) found.push_back(&month_name(id));
  }
  return found;
}

bool is_weekday(std::string_view word) { return date_words().weekdays.contains(date_word_key(word)); }

}  // namespace sheaf
