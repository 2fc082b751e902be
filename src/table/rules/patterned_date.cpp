#include "table/rules/patterned_date.h"

#include <algorithm>
#include <optional>

#include "base/digits.h"
#include "base/text.h"
#include "table/rules/time_spelling.h"
#include "table/rules/worded_date.h"

namespace sheaf {
namespace {

class PatternReader {
 public:
  PatternReader(std::string_view text, std::string_view pattern) : rest_(text), pattern_(pattern) {}

  bool read() {
    for (std::size_t at = 0; at < pattern_.size(); ++at) {
      if (pattern_[at] == '%') {
        // Where nothing parts two numbers, only their widths tell them apart.
        const bool adjoins = (at >= 2 && is_number_field(at - 2)) || is_number_field(at + 2);
        if (!take_field(pattern_[++at], adjoins)) return false;
      } else if (pattern_[at] == ' ') {
        rest_ = trim(rest_);
      } else if (!take_any_case(rest_, pattern_.substr(at, 1)) && !(pattern_[at] == '.' && name_ != nullptr)) {
        return false;
      }
    }
    return rest_.empty();
  }

  Value value(Languages languages) const {
    const Micros clock = hour_.value_or(0) * kHour + minute_ * kMinute + second_ * kSecond + fraction_;
    if (clock >= kDay || second_ > 59 || (hour_ && minute_ > 59)) return {};
    if (!year_) return Value::of(Shape::time, clock);
    Value date =
        name_ != nullptr ? date_in_named_month(*year_, *name_, day_, languages) : date_value({*year_, month_, day_});
    if (date.shape != Shape::date || day_of_year_ < 1 || day_of_year_ > 337 + days_in_month(*year_, 2)) return {};
    date.integer += (day_of_year_ - 1) * kDay + clock;
    if (hour_) date.shape = Shape::timestamp;
    return date;
  }

 private:
  bool is_number_field(std::size_t at) const {
    return at + 1 < pattern_.size() && pattern_[at] == '%' && std::string_view("YymdjHMS").contains(pattern_[at + 1]);
  }

  bool take_number(int& number, std::size_t width, bool whole_width) {
    const TakenNumber taken = take_digits(rest_, width);
    number = taken.value;
    return taken.digits >= (whole_width ? width : 1);
  }

  std::string_view take_word() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of("0123456789 .,-/'"));
    rest_.remove_prefix(word.size());
    take_any_case(rest_, ".");
    return word;
  }

  bool take_fraction() {
    const std::size_t size = rest_.size();
    for (Micros weight = kSecond / 10; weight > 0 && !rest_.empty() && is_digit(rest_[0]); weight /= 10) {
      fraction_ += weight * (rest_[0] - '0');
      rest_.remove_prefix(1);
    }
    while (rest_.starts_with('0')) rest_.remove_prefix(1);
    return rest_.size() < size;
  }

  bool take_half_of_day() {
    const bool afternoon = take_any_case(rest_, "pm");
    if ((!afternoon && !take_any_case(rest_, "am")) || !hour_) return false;
    hour_ = hour_of_day(*hour_, afternoon);
    return hour_.has_value();
  }

  bool take_field(char field, bool adjoins) {
    switch (field) {
      case 'Y': return take_number(year_.emplace(), 4, true);
      case 'y':
        if (!take_number(year_.emplace(), 2, true)) return false;
        year_ = year_of_two_digits(*year_);
        return true;
      case 'm': return take_number(month_, 2, adjoins);
      case 'b': name_ = find_month_name(take_word()); return name_ != nullptr;
      case 'd': return take_number(day_, 2, adjoins);
      case 'j': return take_number(day_of_year_, 3, adjoins);
      case 'a': return is_weekday(take_word());
      case 'H': return take_number(hour_.emplace(), 2, adjoins);
      case 'M': return take_number(minute_, hour_ || adjoins ? 2 : 4, adjoins || hour_);
      case 'S': return take_number(second_, 2, true);
      case 'f': return take_fraction();
      default: return take_half_of_day();
    }
  }

  std::string_view rest_;
  std::string_view pattern_;
  std::optional<int> year_;
  int month_ = 1;
  const MonthName* name_ = nullptr;
  int day_ = 1;
  int day_of_year_ = 1;
  std::optional<int> hour_;
  int minute_ = 0;
  int second_ = 0;
  Micros fraction_ = 0;
};

}  // namespace

Value read_by_pattern(std::string_view text, std::string_view pattern, Languages languages) {
  PatternReader reader(text, pattern);
  return reader.read() ? reader.value(languages) : Value();
}

Value read_wanted_digits(std::string_view text) {
  for (const char* pattern :
       {"%Y%m%d", "%Y%m%d%H%M%S", "%Y%m%dT%H%M%S", "%Y%m%d %H:%M:%S", "%Y-%m", "%Y/%m", "%m/%Y", "%m.%Y", "%m-%Y"}) {
    const Value value = read_by_pattern(text, pattern, kAllLanguages);
    if (value.shape != Shape::word) return value;
  }
  return {};
}

}  // namespace sheaf
