#include "connectors/files/variables.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/setting.h"
#include "base/text.h"

namespace sheaf {
namespace {

[[noreturn]] void fail_range(const std::string& name, const std::string& problem) {
  fail_setting("variables", fmt::format("gives {} a range {}.", name, problem),
               "Write it like `today-3m .. today step 1m` or `2026-01-01 .. today`. The end is left out, and the steps "
               "are y, m, w, d, h, min and s.");
}

std::optional<Moment> range_end(std::string_view text, const BuiltInMoments& built_in) {
  text = trim(text);
  if (text.starts_with('{') && text.ends_with('}')) text = trim(text.substr(1, text.size() - 2));
  if (const auto written = built_in.calendar().parse(text)) return written;
  const std::size_t length = name_length(text);
  const auto named = built_in.find(text.substr(0, length));
  if (!named) return std::nullopt;
  return built_in.shift(*named, text.substr(length), "variables");
}

struct MomentRange {
  Moment start;
  Moment end;
  Span step;
};

MomentRange parse_moment_range(const std::string& name, std::string_view definition, const BuiltInMoments& built_in) {
  constexpr std::string_view kStep = " step ";
  const std::size_t dots = definition.find("..");
  const std::string_view rest = definition.substr(dots + 2);
  const std::size_t step_at = rest.find(kStep);
  const auto step = step_at == std::string_view::npos ? Span{} : parse_span(trim(rest.substr(step_at + kStep.size())));
  if (!step || step->count == 0) fail_range(name, "whose step is no length of time");
  const auto end_at = [&](std::string_view text) {
    const auto moment = range_end(text, built_in);
    if (!moment) fail_range(name, fmt::format("in which {} is no date", in_quotes(trim(text))));
    return step->unit >= Span::Unit::month ? built_in.calendar().start_of(step->unit, *moment) : *moment;
  };
  return {end_at(definition.substr(0, dots)), end_at(rest.substr(0, step_at)), *step};
}

std::vector<VariableValue> range_values(const std::string& name, std::string_view definition,
                                        const BuiltInMoments& built_in) {
  const ZonedCalendar& calendar = built_in.calendar();
  const auto [start, end, step] = parse_moment_range(name, definition, built_in);
  const char* format = step.unit == Span::Unit::year ? "yyyy" : step.unit == Span::Unit::month ? "yyyy-MM" : "iso";
  std::vector<VariableValue> values;
  while (true) {
    const auto moment = calendar.add(start, {step.count * std::ssize(values), step.unit});
    if (!moment || calendar.instant_of(*moment) >= calendar.instant_of(end)) break;
    values.push_back({calendar.show(*moment, format), moment});
    limits().values.check(std::ssize(values), "the number of values of the variables");
  }
  if (values.empty()) {
    fail("empty_range",
         fmt::format("the variable {} has no values: it runs from {} to just before {}.", name,
                     calendar.show(start, "iso"), calendar.show(end, "iso")),
         "A range leaves its end out. Move the end one step on, or the start back.");
  }
  return values;
}

std::vector<VariableValue> list_values(const std::string& name, std::string_view definition) {
  std::vector<VariableValue> values;
  for (const std::string& item : split(definition, ',')) {
    const std::string_view value = trim(item);
    const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' '; };
    if (value.empty() || value == "." || value == ".." || value.contains('/') ||
        std::ranges::any_of(value, is_control)) {
      fail_setting("variables", fmt::format("gives {} the value {}.", name, in_quotes(value)),
                   "A value is one name or part of a name, with no slash. Put commas between the values.");
    }
    values.push_back({std::string(value)});
  }
  return values;
}

}  // namespace

BuiltInMoments::BuiltInMoments(ZonedCalendar calendar, Micros now, std::optional<Micros> last_refresh)
    : calendar_(std::move(calendar)), now_{false, now - now % kSecond}, last_refresh_(last_refresh) {}

const std::vector<std::string>& BuiltInMoments::names() {
  static const std::vector<std::string> all{"today",         "yesterday", "start_of_week", "start_of_month",
                                            "start_of_year", "now",       "last_refresh"};
  return all;
}

std::optional<Moment> BuiltInMoments::find(std::string_view name) const {
  if (name == "now") return now_;
  if (name == "today") return calendar_.date_of(now_);
  if (name == "yesterday") return calendar_.add(calendar_.date_of(now_), {-1, Span::Unit::day});
  if (name == "start_of_week") return calendar_.start_of(Span::Unit::week, now_);
  if (name == "start_of_month") return calendar_.start_of(Span::Unit::month, now_);
  if (name == "start_of_year") return calendar_.start_of(Span::Unit::year, now_);
  if (name != "last_refresh") return std::nullopt;
  if (!last_refresh_) {
    fail_usage("missing_setting", "last_refresh has no value before the first successful run.",
               "Set initial_last_refresh to the date or time to start from, such as 2026-01-01.");
  }
  return Moment{false, *last_refresh_ - *last_refresh_ % kSecond};
}

Moment BuiltInMoments::shift(Moment moment, std::string_view offsets, std::string_view setting) const {
  for (std::string_view rest = trim(offsets); !rest.empty();) {
    const std::string_view offset = rest.substr(0, rest.find_first_of("+-", 1));
    auto span = offset.starts_with('+') || offset.starts_with('-') ? parse_span(trim(offset.substr(1))) : std::nullopt;
    if (span && offset.starts_with('-')) span->count = -span->count;
    const auto shifted = span ? calendar_.add(moment, *span) : std::nullopt;
    if (!shifted) {
      fail_setting(setting, fmt::format("has the offset {}, which gives no date.", in_quotes(offset)),
                   "Write it like -1 (days), +2w, -3m (months), -1y, -2h, -30min or +15s.");
    }
    moment = *shifted;
    rest.remove_prefix(offset.size());
  }
  return moment;
}

std::vector<VariableValue> variable_values(const std::string& name, std::string_view definition,
                                           const BuiltInMoments& built_in) {
  const std::size_t dots = definition.find("..");
  const bool is_range = definition.contains(" .. ") ||
                        (dots != std::string_view::npos && range_end(definition.substr(0, dots), built_in));
  return is_range ? range_values(name, definition, built_in) : list_values(name, definition);
}

std::size_t name_length(std::string_view text) {
  const auto in_name = [](char c) {
    return is_digit(c) || c == '_' || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z');
  };
  return std::ranges::find_if_not(text, in_name) - text.begin();
}

}  // namespace sheaf
