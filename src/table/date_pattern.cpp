#include "table/date_pattern.h"

#include <algorithm>

#include "base/text.h"

namespace sheaf {
namespace {

// As in a spreadsheet, an m is the minutes after hours or before seconds, and otherwise the month.
char month_or_minutes(std::size_t length, std::string_view before, std::string_view after) {
  if (length > 2) return 'b';
  const std::size_t last = before.rfind('%');
  const std::size_t next = after.find_first_of("ymdhs");
  const bool minutes = (last != std::string_view::npos && before[last + 1] == 'H') ||
                       (next != std::string_view::npos && after[next] == 's');
  return minutes ? 'M' : 'm';
}

std::string from_spreadsheet_form(std::string_view given) {
  const std::string lower = ascii_lower(given);
  std::string pattern;
  for (std::string_view rest = lower; !rest.empty();) {
    std::size_t length = std::min(rest.find_first_not_of(rest[0]), rest.size());
    char field = 0;
    if (rest[0] == 'y') field = length > 2 ? 'Y' : 'y';
    if (rest[0] == 'm') field = month_or_minutes(length, pattern, rest.substr(length));
    if (rest[0] == 'd') field = length > 2 ? 'a' : 'd';
    if (rest[0] == 'h') field = 'H';
    if (rest[0] == 's' || rest[0] == '0') field = pattern.contains("%S") ? 'f' : 'S';
    if (rest.starts_with("am/pm")) field = 'p';
    if (field == 'p') length = 5;
    pattern += field != 0 ? std::string{'%', field} : std::string(rest.substr(0, length));
    rest.remove_prefix(length);
  }
  return pattern;
}

}  // namespace

std::optional<DatePattern> parse_date_pattern(std::string_view given) {
  DatePattern pattern{given.contains('%') ? std::string(given) : from_spreadsheet_form(given)};
  std::string fields;
  for (std::size_t at = pattern.text.find('%'); at != std::string::npos; at = pattern.text.find('%', at + 2)) {
    if (at + 1 == pattern.text.size()) return std::nullopt;
    char& field = pattern.text[at + 1];
    // Those that read the same as another become that one.
    constexpr std::string_view kSynonyms = "eBhAI";
    if (kSynonyms.contains(field)) field = "dbbaH"[kSynonyms.find(field)];
    if (!std::string_view("YymbdjaHMSfp").contains(field) || fields.contains(field)) return std::nullopt;
    fields += field;
  }
  const auto has = [&](const char* any) { return fields.find_first_of(any) != std::string::npos; };
  if (has("Yy") && has("mbj")) {
    pattern.type = has("HMS") ? TypeId::timestamp : TypeId::date;
    return has("MS") && !has("H") ? std::nullopt : std::optional(pattern);
  }
  pattern.type = TypeId::time;
  return has("M") && !has("Yymbdj") ? std::optional(pattern) : std::nullopt;
}

}  // namespace sheaf
