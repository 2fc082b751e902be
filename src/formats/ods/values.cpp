#include "formats/ods/values.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/iso_time.h"
#include "base/text.h"

namespace sheaf {
namespace {

std::optional<double> take_ods_number(std::string_view& text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc()) return std::nullopt;
  text = {end, text.end()};
  return value;
}

// An ISO 8601 duration without its sign. Years and months have no fixed length, and pass only as zeros.
std::optional<double> duration_seconds(std::string_view text) {
  if (!take_prefix(text, 'P') || text.empty()) return std::nullopt;
  double seconds = 0;
  for (bool clock = false; !text.empty();) {
    clock |= take_prefix(text, 'T');
    const auto amount = take_ods_number(text);
    if (!amount || text.empty()) return std::nullopt;
    const char unit = text.front();
    text.remove_prefix(1);
    const int length = unit == 'D' ? 86400 : unit == 'H' ? 3600 : unit == 'M' && clock ? 60 : unit == 'S' ? 1 : 0;
    if (length == 0 && *amount != 0) return std::nullopt;
    seconds += *amount * length;
  }
  return std::isfinite(seconds) ? std::optional(seconds) : std::nullopt;
}

// A spreadsheet shows the date and time as they are written, whatever zone follows.
std::string_view without_zone(std::string_view date) {
  constexpr std::size_t kDateBytes = 10;
  return date.substr(0, date.find_first_of("Z+-", kDateBytes));
}

// Takes `$Sheet.` off an address. The name is empty where it is left out.
std::optional<std::string> take_sheet_name(std::string_view& text) {
  std::string name;
  take_prefix(text, '$');
  if (take_prefix(text, '\'')) {
    for (; !text.empty() && (!take_prefix(text, '\'') || text.starts_with('\'')); text.remove_prefix(1))
      name += text[0];
  } else {
    name = text.substr(0, text.find('.'));
    text.remove_prefix(name.size());
  }
  return take_prefix(text, '.') ? std::optional(name) : std::nullopt;
}

}  // namespace

std::optional<Cell> ods_number(std::string_view text, NumberFormat format) {
  take_prefix(text, '+');
  const auto value = take_ods_number(text);
  if (!value || !text.empty()) return std::nullopt;
  if (!std::isfinite(*value)) return Cell::of_text("#NUM!", CellKind::error);
  Cell cell = Cell::of_number(*value);
  cell.shown = format.shown;
  return cell;
}

std::optional<Cell> ods_boolean(std::string_view text) {
  if (text == "1" || equals_ascii_case(text, "true")) return Cell::of_boolean(true);
  if (text == "0" || equals_ascii_case(text, "false")) return Cell::of_boolean(false);
  return std::nullopt;
}

std::optional<Cell> ods_date(std::string_view text, NumberFormat format) {
  const auto parsed = parse_iso_time(without_zone(text));
  if (!parsed || parsed->shape == IsoTime::Shape::time) return std::nullopt;
  const Micros midnight = day_of(parsed->value) * kDay;
  const Micros clock = (parsed->value - midnight + kMillisecond / 2) / kMillisecond * kMillisecond;
  const Micros instant = std::min(midnight + clock, kCalendarEnd - kMillisecond);
  const bool has_time = instant % kDay != 0 || format.shows == NumberFormat::Shows::datetime;
  return Cell::of_integer(instant, has_time ? CellKind::datetime : CellKind::date);
}

std::optional<Cell> ods_time(std::string_view text, NumberFormat format) {
  constexpr double kDaySeconds = 86400;
  const int sign = take_prefix(text, '-') ? -1 : 1;
  const auto seconds = duration_seconds(text);
  if (!seconds) return std::nullopt;
  const double millis = std::round(sign * *seconds * 1000);
  if (format.shows == NumberFormat::Shows::duration || millis < 0 || millis >= kDaySeconds * 1000) {
    return Cell::of_number(sign * *seconds / kDaySeconds, CellKind::duration);
  }
  return Cell::of_integer(static_cast<Micros>(millis) * kMillisecond, CellKind::time);
}

std::optional<OdsAddress> ods_address(std::string_view text) {
  auto sheet = take_sheet_name(text);
  if (!sheet) return std::nullopt;
  std::string corners(text.substr(0, text.find(':')));
  text.remove_prefix(corners.size());
  if (take_prefix(text, ':')) {
    const auto last_sheet = take_sheet_name(text);
    if (!last_sheet || (!last_sheet->empty() && last_sheet != sheet)) return std::nullopt;
    corners.append(":").append(text);
  }
  const auto range = parse_range(corners);
  if (!range) return std::nullopt;
  return OdsAddress{std::move(*sheet), *range};
}

}  // namespace sheaf
