#include "connectors/files/moment.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "base/iso_time.h"
#include "base/setting.h"
#include "base/text.h"

namespace sheaf {
namespace {

using Unit = Span::Unit;

std::string find_zone(const std::string& name, std::string_view setting) {
  std::vector<std::string> known;
  for (const auto& zone : std::chrono::get_tzdb().zones) known.emplace_back(zone.name());
  for (const auto& link : std::chrono::get_tzdb().links) known.emplace_back(link.name());
  for (const std::string& candidate : known) {
    if (equals_ascii_case(candidate, name)) return candidate;
  }
  fail_setting(setting, fmt::format("cannot be {}.", in_quotes(name)),
               suggestion(name, known) + "Give an IANA name, such as Europe/Rome.");
}

std::optional<Micros> add_months(Micros wall, std::int64_t count) {
  const CivilDate from = civil_from_days(day_of(wall));
  const std::int64_t months = from.year * 12 + from.month - 1 + count;
  if (months < 12 || months >= 10'000 * 12) return std::nullopt;
  CivilDate to{static_cast<int>(months / 12), static_cast<int>(months % 12) + 1};
  to.day = std::min(from.day, days_in_month(to.year, to.month));
  return wall + (days_from_civil(to) - day_of(wall)) * kDay;
}

[[noreturn]] void fail_format(std::string_view format, std::string_view problem) {
  fail_setting("path", fmt::format("has the format {}, {}.", in_quotes(format), problem),
               "A format is epoch, iso, or made of yyyy, yy, MM (month), dd, HH, mm (minute) and ss. Other letters go "
               "in single quotes.");
}

constexpr std::array<std::string_view, 7> kDateFields = {"yyyy", "yy", "MM", "dd", "HH", "mm", "ss"};

std::string show_pattern(Micros wall, std::string_view format) {
  const CivilDate date = civil_from_days(day_of(wall));
  const Micros time = wall - day_of(wall) * kDay;
  const std::int64_t values[] = {date.year,    date.year % 100,     date.month,         date.day,
                                 time / kHour, time / kMinute % 60, time / kSecond % 60};
  std::string shown;
  for (const auto& [text, is_field] : parse_date_format(format)) {
    shown += is_field ? fmt::format("{:0{}}", values[std::ranges::find(kDateFields, text) - kDateFields.begin()],
                                    text.size())
                      : text;
  }
  return shown;
}

}  // namespace

std::vector<FormatItem> parse_date_format(std::string_view format) {
  std::vector<FormatItem> items;
  bool quoted = false;
  for (std::string_view rest = format; !rest.empty();) {
    std::size_t length = rest.starts_with("''") ? 2 : 1;
    const char c = rest.front();
    if (c == '\'' && length == 1) {
      quoted = !quoted;
    } else if (quoted || ascii_lower(c) < 'a' || ascii_lower(c) > 'z') {
      if (items.empty() || items.back().is_field) items.emplace_back();
      items.back().text += c;
    } else {
      const std::string_view run = rest.substr(0, rest.find_first_not_of(c));
      if (!std::ranges::contains(kDateFields, run)) fail_format(format, fmt::format("in which {} means nothing", run));
      length = run.size();
      items.push_back({std::string(run), true});
    }
    rest.remove_prefix(length);
  }
  return items;
}

std::optional<Span> parse_span(std::string_view text) {
  constexpr std::int64_t kLargest = 1'000'000;  // Even as weeks, it fits in Micros.
  constexpr std::pair<std::string_view, Unit> kUnits[] = {
      {"", Unit::day},  {"s", Unit::second}, {"min", Unit::minute}, {"h", Unit::hour},
      {"d", Unit::day}, {"w", Unit::week},   {"m", Unit::month},    {"y", Unit::year}};
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto count = parse_integer(text.substr(0, digits));
  if (!count || *count > kLargest) return std::nullopt;
  for (const auto& [name, unit] : kUnits) {
    if (trim(text.substr(digits)) == name) return Span{*count, unit};
  }
  return std::nullopt;
}

ZonedCalendar::ZonedCalendar(const std::string& zone, std::string_view setting)
    : zone_(equals_ascii_case(zone, "UTC") ? "" : find_zone(zone, setting)) {}

Micros ZonedCalendar::wall_time(Moment moment) const {
  if (moment.is_date || zone_.empty()) return moment.value;
  const std::chrono::sys_time<std::chrono::microseconds> instant{std::chrono::microseconds(moment.value)};
  return std::chrono::locate_zone(zone_)->to_local(instant).time_since_epoch().count();
}

Micros ZonedCalendar::instant_at(Micros wall) const {
  if (zone_.empty()) return wall;
  const std::chrono::local_time<std::chrono::microseconds> local{std::chrono::microseconds(wall)};
  return std::chrono::locate_zone(zone_)->to_sys(local, std::chrono::choose::earliest).time_since_epoch().count();
}

Micros ZonedCalendar::instant_of(Moment moment) const {
  return moment.is_date ? instant_at(moment.value) : moment.value;
}

Moment ZonedCalendar::date_of(Moment moment) const { return {true, day_of(wall_time(moment)) * kDay}; }

Moment ZonedCalendar::start_of(Unit period, Moment moment) const {
  const std::int32_t day = day_of(wall_time(moment));
  if (period == Unit::week) return {true, (day - (day % 7 + 10) % 7) * kDay};  // Day 0 was a Thursday.
  const CivilDate date = civil_from_days(day);
  return {true, days_from_civil({date.year, period == Unit::year ? 1 : date.month, 1}) * kDay};
}

std::optional<Moment> ZonedCalendar::add(Moment moment, Span span) const {
  constexpr Micros kLengths[] = {kSecond, kMinute, kHour, kDay, 7 * kDay};
  const bool on_the_wall = span.unit >= Unit::day;
  std::optional<Micros> sum = on_the_wall ? wall_time(moment) : instant_of(moment);
  if (span.unit >= Unit::month) {
    sum = add_months(*sum, span.count * (span.unit == Unit::year ? 12 : 1));
  } else {
    *sum += span.count * kLengths[std::to_underlying(span.unit)];
  }
  if (!sum || *sum < days_from_civil({1, 1, 2}) * kDay || *sum >= days_from_civil({9999, 12, 31}) * kDay) {
    return std::nullopt;
  }
  if (on_the_wall && moment.is_date) return Moment{true, *sum};
  return Moment{false, on_the_wall ? instant_at(*sum) : *sum};
}

std::optional<Moment> ZonedCalendar::parse(std::string_view text) const {
  const auto time = parse_iso_time(text);
  if (!time || time->shape == IsoTime::Shape::time) return std::nullopt;
  if (time->shape == IsoTime::Shape::timestamp) return Moment{false, instant_at(time->value)};
  return Moment{time->shape == IsoTime::Shape::date, time->value};
}

std::string ZonedCalendar::show(Moment moment, std::string_view format) const {
  const Micros wall = wall_time(moment);
  if (format == "epoch") return std::to_string(instant_of(moment) / kSecond);
  if (!format.empty() && format != "iso") {
    if (moment.is_date && show_pattern(wall, format) != show_pattern(wall + kMinute, format) && !format.contains('H')) {
      fail_format(format, "which asks for the minutes of a date");
    }
    return show_pattern(wall, format);
  }
  if (moment.is_date) return format_date(day_of(wall));
  const Micros minutes = std::abs(wall - moment.value) / kMinute;
  const std::string offset = fmt::format("{}{:02}:{:02}", wall < moment.value ? '-' : '+', minutes / 60, minutes % 60);
  return show_pattern(wall, "yyyy-MM-dd'T'HH:mm:ss") + (minutes == 0 ? "Z" : offset);
}

}  // namespace sheaf
