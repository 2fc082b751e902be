#include "table/rules/spelling_signs.h"

#include <algorithm>
#include <string>

#include "base/digits.h"
#include "base/text.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

// Its first nine digits, which is enough to tell codes apart.
std::uint32_t leading_value(std::string_view digits) { return take_digits(digits, 9).value; }

bool is_near_year(std::uint32_t year) { return year >= 1970 && year <= 2060; }

}  // namespace

void SpellingSigns::note(const Value& value, const Cell& cell) {
  if (cell.kind == CellKind::text) return note_text(value, trim(cell.text()));
  if (cell.kind != CellKind::number || decimals_.size() == kMostDecimals) return;
  if (value.shape == Shape::integer && value.integer > 0 && cell.number > 0)
    return set(value.integer > 999 ? Sign::large_integer : Sign::small_integer);
  // A stored 1.1 may stand beside the text "1.10", which its typist kept from being changed.
  std::string text;
  append_number(text, cell.number);
  note_text(value, text);
}

void SpellingSigns::note_text(const Value& value, std::string_view text) {
  const auto first = std::ranges::find_if(text, is_digit);
  if (first == text.end()) return;
  const std::string_view body(first, std::find_if(text.rbegin(), text.rend(), is_digit).base());
  set(Sign::dressed, body.size() != text.size());
  const std::string_view whole(body.begin(), std::ranges::find_if_not(body, is_digit));
  if (whole.size() == body.size()) {
    return set(whole.size() > 3 ? Sign::large_integer : Sign::small_integer, whole != "0");
  }
  const char mark = body[whole.size()];
  const std::string_view fraction = body.substr(whole.size() + 1);
  if ((mark == '.' || mark == ',') && std::ranges::all_of(fraction, is_digit)) {
    const auto digits = static_cast<std::uint32_t>(std::min<std::size_t>(fraction.size(), 9));
    return note_decimal(value, {leading_value(whole), leading_value(fraction), digits});
  }
  const bool has_exponent = body.contains('e') || body.contains('E');
  set(Sign::grouped, !has_exponent);
  set(Sign::exponent, has_exponent && !value.has(Trait::shortened) && !value.has(Trait::bare_exponent));
}

void SpellingSigns::note_decimal(const Value& value, Decimal decimal) {
  const auto [whole, fraction, digits] = decimal;
  const bool may_be_group = value.shape == Shape::point_or_group;
  set(Sign::decimal);
  set(Sign::fraction, fraction != 0);
  set(Sign::trailing_zero, fraction != 0 && fraction % 10 == 0 && digits < 9);
  set(digits == 2 ? Sign::cents : Sign::not_cents);
  set(Sign::round_group, may_be_group && fraction % 10 == 0);
  set(Sign::rounder_group, may_be_group && fraction % 100 == 0);
  set(Sign::not_month_year, whole < 1 || whole > 12 || digits != 4 || !is_near_year(fraction));
  set(Sign::not_year_month, !is_near_year(whole) || digits != 2 || fraction < 1 || fraction > 12);
  set(Sign::not_january, whole != 1);
  if (decimals_.size() < kMostDecimals) decimals_.push_back(decimal);
}

void SpellingSigns::add(const SpellingSigns& later) {
  signs_ |= later.signs_;
  const auto taken = static_cast<std::ptrdiff_t>(std::min(later.decimals_.size(), kMostDecimals - decimals_.size()));
  decimals_.insert(decimals_.end(), later.decimals_.begin(), later.decimals_.begin() + taken);
}

int SpellingSigns::most_spellings() const {
  std::vector<Decimal> sorted = decimals_;
  for (Decimal& decimal : sorted) {
    for (std::uint32_t digits = decimal.digits; digits < 9; ++digits) decimal.fraction *= 10;
  }
  std::ranges::sort(sorted);
  int most = 1;
  int run = 1;
  for (std::size_t index = 1; index < sorted.size(); ++index) {
    const Decimal& before = sorted[index - 1];
    if (sorted[index] == before) continue;
    run = sorted[index].whole == before.whole && sorted[index].fraction == before.fraction ? run + 1 : 1;
    most = std::max(most, run);
  }
  return most;
}

bool SpellingSigns::counts_past_nine() const {
  const auto follows = [](Decimal nine, Decimal ten) {
    return nine == Decimal{ten.whole, 9, 1} && ten == Decimal{nine.whole, 10, 2};
  };
  return std::ranges::adjacent_find(decimals_, [&](Decimal left, Decimal right) {
           return follows(left, right) || follows(right, left);
         }) != decimals_.end();
}

}  // namespace sheaf
