#include "table/proposal/vocabulary.h"

#include <re2/re2.h>

#include "base/text.h"
#include "table/rules/total_label.h"
#include "table/rules/value.h"

namespace sheaf::proposal {
namespace {

constexpr std::string_view kMonthOrDay =
    "jan(?:uary|uar|vier|v|uari)?|feb(?:ruary|ruar|rero|braio|ruari)?|mar(?:ch|s|zo)?|apr(?:il|ile)?|may|"
    "jun(?:e|i|io)?|jul(?:y|i|io)?|aug(?:ust|ustus)?|sept?(?:ember|embre|iembre)?|oct(?:ober|obre|ubre)?|"
    "nov(?:ember|embre|iembre)?|d[eé]c(?:ember|embre)?|märz?|mrz|mai|okt(?:ober)?|dez(?:ember)?|févr?(?:ier)?|"
    "avr(?:il)?|juin|juil(?:let)?|août|ene(?:ro)?|abr(?:il)?|mayo|ago(?:sto)?|dic(?:iembre|embre)?|gen(?:naio)?|"
    "mag(?:gio)?|giu(?:gno)?|lug(?:lio)?|set(?:tembre)?|ott(?:obre)?|maart|mei|"
    "mon(?:day)?|tues?(?:day)?|wed(?:nesday)?|thu(?:rs?)?(?:day)?|fri(?:day)?|sat(?:urday)?|sun(?:day)?";

std::string with_parts(std::string pattern) {
  RE2::GlobalReplace(&pattern, "<YEAR>", "(?:1[89]|20)[0-9][0-9]");
  RE2::GlobalReplace(&pattern, "<MONTH>", kMonthOrDay);
  return "(?i)" + pattern;
}

}  // namespace

Period period_of(std::string_view text) {
  static const RE2 years(
      with_parts(R"((?:fy|cy|yr?|year|x)? ?_?<YEAR>(?:\.0)?(?: ?(?:[-/–]|to) ?\d\d(?:\d\d)?)? ?[a-z*]?|fy ?'?\d\d)"));
  static const RE2 quarters(
      with_parts(R"((?:(?:fy ?)?\d{2,4}[-/ _]?)?(?:(?:q|qtr|quarter|h) ?[1-4]|[1-4]q)(?:[-/ _']*(?:fy ?)?\d{2,4})?)"));
  static const RE2 months(
      with_parts(R"((?:\d{1,4}[-/ _.]*)?(?:<MONTH>)\.?(?:[-/ _',]*\d{1,4}){0,2}|<YEAR>[-/ _.]?[mw]?[01]\d(?:[0-3]\d)?|)"
                 R"([01]?\d[-/.]<YEAR>|\d\d?/\d\d?(?:/\d\d)?|(?:week|wk|month|period|day) ?_?\d\d?)"));
  static const RE2 month_of_year(with_parts(R"(<YEAR>-(?:0[1-9]|1[0-2]))"));
  if (text.empty() || text.size() > 30) return Period::none;
  if (RE2::FullMatch(text, month_of_year)) return Period::month;
  if (RE2::FullMatch(text, years)) return Period::year;
  if (RE2::FullMatch(text, quarters)) return Period::quarter;
  const bool is_date = family_of(text_value(text, {.null_values = {}}).shape) == Family::date;
  return is_date || RE2::FullMatch(text, months) ? Period::month : Period::none;
}

bool is_scenario(std::string_view text) {
  static const RE2 words(
      "(?i)(?:act(?:uals?)?|bud(?:get)?|plan(?:ned)?|forecast|fc(?:st)?|target|estimate|outlook|p[ry]|ly|"
      "(?:prior|last|previous) year|ist|soll|prognose|vorjahr|réel|real|presupuesto|consuntivo)\\.?");
  return RE2::FullMatch(text, words);
}

bool names_total(std::string_view text) {
  static const RE2 words("(?i)(?:^| )(?:[ymq]td|fy|full year|year to date|cumulative|annual)(?:$| )|^year$");
  return total_label(text) >= TotalLabel::within || RE2::PartialMatch(text, words);
}

bool names_comparison(std::string_view text) {
  static const RE2 words("(?i)\\b(?:var|variance|diff|difference|delta|change|growth|vs|average|avg|abw)\\b|%|Δ");
  return RE2::PartialMatch(text, words);
}

std::string column_name_for(std::string_view label) {
  static const RE2 other_signs(R"([^\pL\pN]+)");
  std::string name = fold_case(label);
  RE2::GlobalReplace(&name, other_signs, " ");
  return join(split(trim(name), ' '), "_");
}

}  // namespace sheaf::proposal
