#include "cells/number_format.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "base/text.h"
#include "cells/currency.h"

namespace sheaf {
namespace {

using Shows = NumberFormat::Shows;

// The first section of a format code in lower case, without literals, colours, conditions and locales
// (ECMA-376 part 1, 18.8.31). An elapsed part such as [h] becomes a single '['.
std::string significant_characters(std::string_view code) {
  const std::string lower = ascii_lower(code);
  std::string kept;
  for (std::size_t at = 0; at < lower.size() && lower[at] != ';'; ++at) {
    const char c = lower[at];
    if (c == '\\' || c == '_' || c == '*') {
      ++at;
    } else if (c == '"') {
      at = std::min(lower.find('"', at + 1), lower.size());
    } else if (c == '[') {
      const std::size_t end = std::min(lower.find(']', at), lower.size());
      const std::string_view inside = std::string_view(lower).substr(at + 1, end - at - 1);
      const bool one_letter = !inside.empty() && inside.find_first_not_of(inside[0]) == std::string_view::npos;
      if (one_letter && std::string_view("hms").contains(inside[0])) kept += '[';
      at = end;
    } else {
      kept += c;
    }
  }
  return kept;
}

void erase_words(std::string& text, std::string_view word) {
  std::string kept;
  for (std::size_t at = 0; at < text.size();) {
    if (std::string_view(text).substr(at).starts_with(word)) {
      at += word.size();
    } else {
      kept += text[at++];
    }
  }
  text = kept;
}

// What each section of a format code prints around the digits: `[$€-407]`, `" Dr"`, `\k\r` or a bare `$`. Pieces
// are parted by spaces.
std::vector<std::string> literals_by_section(std::string_view code) {
  std::vector<std::string> sections(1);
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    if (c == '"' || c == '[') {
      const std::size_t end = std::min(code.find(c == '"' ? '"' : ']', at + 1), code.size());
      const std::string_view inside = code.substr(at + 1, end - at - 1);
      if (c == '"') sections.back() += inside;
      if (c == '[' && inside.starts_with('$')) sections.back() += inside.substr(1, inside.find('-') - 1);
      at = end;
    } else if (c == '_' || c == '*') {
      // The next character only takes up room.
      for (++at; at + 1 < code.size() && continues_character(code[at + 1]);) ++at;
      sections.back() += ' ';
    } else if (c == '\\' && at + 1 < code.size()) {
      sections.back() += code[++at];
    } else if (c == ';') {
      sections.emplace_back();
    } else {
      sections.back() += std::string_view("0#?,.%()-+").contains(c) ? ' ' : c;
    }
  }
  return sections;
}

Shown::Side side_named(std::string_view word) {
  if (word.ends_with('.')) word.remove_suffix(1);
  if (equals_ascii_case(word, "dr")) return Shown::Side::debit;
  return equals_ascii_case(word, "cr") ? Shown::Side::credit : Shown::Side::none;
}

void read_marks(std::string_view code, Shown& shown) {
  bool for_positives = true;
  for (const std::string& section : literals_by_section(code)) {
    for (const std::string& piece : split(section, ' ')) {
      const std::string_view word = trim(piece);
      if (shown.currency == 0) shown.currency = currency_id(word);
      const Shown::Side side = side_named(word);
      if (side == Shown::Side::none) continue;
      if (for_positives) shown.side = side;
      // Where negative numbers get the other mark, the stored sign already tells debit from credit.
      if (side != shown.side) shown.side = Shown::Side::none;
    }
    for_positives = false;
  }
}

// The dashes or spaces between the zeros of a padded format, whether they are bare, escaped or in quotes.
void read_gaps(std::string_view code, Shown& shown) {
  code = code.substr(0, code.find(';'));
  code.remove_prefix(code.rfind(']') + 1);
  const std::size_t first = code.find('0');
  if (first == std::string_view::npos) return;
  std::uint32_t gaps = 0;
  int digits = 0;
  for (std::size_t at = code.rfind('0'); at > first; --at) {
    if (code[at] == '0') ++digits;
    if (code[at] != '-' && code[at] != ' ') continue;
    if (digits > Shown::kGapPlaces) return;
    gaps |= 1U << (digits - 1);
    shown.spaced = code[at] == ' ' ? 1 : 0;
  }
  shown.gaps = gaps;
}

// From the significant characters of a format that shows a number.
void read_decimals(std::string_view format, Shown& shown) {
  const std::size_t last = format.find_last_of("0#?");
  if (last == std::string_view::npos || format.contains("e+") || format.contains("e-") || format.contains('/')) return;
  const std::string_view fraction = format.substr(std::min(format.find('.'), format.size()));
  auto decimals = std::ranges::count_if(fraction, [](char c) { return c == '0' || c == '#' || c == '?'; });
  decimals += 2 * std::ranges::count(format, '%') - 3 * std::ranges::count(format.substr(last), ',');
  shown.set_decimals(static_cast<int>(std::clamp<std::ptrdiff_t>(decimals, -100, 100)));
}

}  // namespace

NumberFormat parse_number_format(std::string_view code) {
  std::string format = significant_characters(code);
  if (format.contains('[')) return {Shows::duration};
  // Some producers write General in the language of their users.
  for (const char* word : {"general", "standard", "estandar", "standaard", "am/pm", "a/p"}) erase_words(format, word);

  const auto has = [&](const char* letters) { return format.find_first_of(letters) != std::string::npos; };
  const bool clock = has("hs");
  // Beside a digit placeholder a letter is a unit that its writer did not quote (`0.0 m`), but for `ss.00`.
  const std::size_t placeholder = format.find_first_of("0#?");
  const bool shows_digits = placeholder != std::string::npos && !format.substr(0, placeholder).ends_with("s.") &&
                            !format.substr(0, placeholder).ends_with("s,");
  if (!shows_digits) {
    // An m is minutes beside hours or seconds, and otherwise a month.
    const bool calendar = has("dy") || format.contains("mmm") || format.contains("gge") || (has("m") && !clock);
    if (calendar) return {clock ? Shows::datetime : Shows::date};
    if (clock) return {Shows::time};
  }
  const auto zeros = std::ranges::count(format, '0');
  const bool padded = zeros > 1 && format.find_first_not_of("0- ") == std::string::npos;
  Shown shown{.padding = padded ? std::min(static_cast<std::uint32_t>(zeros), Shown::kMostPadding) : 0};
  if (padded) read_gaps(code, shown);
  read_decimals(format, shown);
  read_marks(code, shown);
  return {Shows::number, shown};
}

// ECMA-376 part 1, 18.8.30. 27 to 36 and 50 to 58 are Chinese, Japanese and Korean; 71 to 81 are Thai.
NumberFormat builtin_number_format(std::uint32_t id) {
  const auto within = [id](std::uint32_t first, std::uint32_t last) { return id >= first && id <= last; };
  if (id == 46 || id == 79) return {Shows::duration};
  if (id == 22 || id == 77) return {Shows::datetime};
  if (within(18, 21) || id == 45 || id == 47 || within(32, 33) || within(75, 76) || id == 78 || id == 80) {
    return {Shows::time};
  }
  if (within(14, 17) || within(27, 36) || within(50, 58) || within(71, 74) || id == 81) return {Shows::date};
  // The currency of 5 to 8, 42 and 44 is that of whoever opens the file, so the file does not say.
  NumberFormat format;
  if (id == 1 || id == 3 || within(5, 6) || within(37, 38) || within(41, 42)) format.shown.set_decimals(0);
  if (id == 2 || id == 4 || within(7, 9) || within(39, 40) || within(43, 44)) format.shown.set_decimals(2);
  if (id == 10) format.shown.set_decimals(4);
  return format;
}

Cell temporal_cell(double serial, Shows shows, Epoch epoch) {
  constexpr std::int64_t kDayMillis = kDay / kMillisecond;
  if (shows == Shows::duration) return Cell::of_number(serial, CellKind::duration);
  if (std::abs(serial) > 1e7) return Cell::of_number(serial, CellKind::bad_date);
  // A negative time of day is the difference of two times.
  if (serial < 0 && shows == Shows::time) return Cell::of_number(serial, CellKind::duration);
  if (serial < 0 && epoch != Epoch::google) return Cell::of_number(serial, CellKind::bad_date);

  // Rounded once, so that 08:29:59.9999 carries into the second and the day.
  const double exact_millis = serial * kDayMillis;
  const auto millis = static_cast<std::int64_t>(exact_millis + (exact_millis < 0 ? -0.5 : 0.5));
  if (millis >= 0 && millis < kDayMillis) return Cell::of_integer(millis * kMillisecond, CellKind::time);

  std::int32_t day_zero = epoch == Epoch::excel_1904 ? days_from_civil({1904, 1, 1}) : days_from_civil({1899, 12, 30});
  if (epoch == Epoch::excel_1900 && millis < 61 * kDayMillis) {
    if (millis >= 60 * kDayMillis) return Cell::of_number(serial, CellKind::bad_date);
    ++day_zero;
  }
  const Micros instant = day_zero * kDay + millis * kMillisecond;
  if (instant < kCalendarStart || instant >= kCalendarEnd) return Cell::of_number(serial, CellKind::bad_date);
  const bool has_time = shows != Shows::date || millis % kDayMillis != 0;
  return Cell::of_integer(instant, has_time ? CellKind::datetime : CellKind::date);
}

}  // namespace sheaf
