// The dates and instants of placeholders: `start_of_month-1m`, shown as `yyyy-MM`, in a datasource's time zone.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/calendar.h"

namespace sheaf {

struct Moment {
  bool is_date = true;
  Micros value = 0;  // A date's midnight, with no zone; or an instant in UTC.
};

struct Span {
  enum class Unit { second, minute, hour, day, week, month, year };

  std::int64_t count = 1;
  Unit unit = Unit::day;
};

// `3m`, `30min`; a bare number is days.
std::optional<Span> parse_span(std::string_view text);

// Part of a format such as `yyyy-MM`: one of its fields, or text that stands for itself.
struct FormatItem {
  std::string text;
  bool is_field = false;
};

// A bad format is a usage error about the setting `path`.
std::vector<FormatItem> parse_date_format(std::string_view format);

// Calendar arithmetic in one time zone.
class ZonedCalendar {
 public:
  // Takes an IANA name in any letter case. An unknown one is a usage error about `setting`.
  explicit ZonedCalendar(const std::string& zone, std::string_view setting = "timezone");

  Micros instant_of(Moment moment) const;
  Moment date_of(Moment moment) const;
  // The first day of its week, month or year.
  Moment start_of(Span::Unit period, Moment moment) const;
  // Days and longer spans keep the time on the wall, and months stop at their last day. Nothing past the year 9999.
  std::optional<Moment> add(Moment moment, Span span) const;
  // An ISO date, or date and time; without an offset it is in this zone.
  std::optional<Moment> parse(std::string_view text) const;
  // `format` is empty, `iso`, `epoch` or a pattern. A bad one is a usage error about the setting `path`.
  std::string show(Moment moment, std::string_view format) const;

  // What the clocks of this zone read at that moment.
  Micros wall_time(Moment moment) const;
  // The reverse. A time that occurs twice gives the earlier instant, and one that is skipped gives that of the jump.
  Micros instant_at(Micros wall) const;

 private:
  std::string zone_;  // Empty for UTC, which needs no database.
};

}  // namespace sheaf
