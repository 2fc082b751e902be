#include "table/rules/code_columns.h"

#include <algorithm>

#include "cells/currency.h"

namespace sheaf {
namespace {

// Currencies that are also words, makes or units.
constexpr std::string_view kWordlikeCurrencies[] = {
    "ALL", "AMD", "ANG", "BAM", "BOB", "CAD", "CHE", "COP", "CRC", "CUP", "CVE", "DOP", "Ft",  "GEL",
    "MAD", "MDL", "MOP", "PEN", "PHP", "RM",  "RON", "SAR", "SOS", "STN", "SVC", "TOP", "TRY", "USN"};

bool is_wordlike_currency(const std::pair<const std::uint8_t, Tally>& currency) {
  return std::ranges::contains(kWordlikeCurrencies, currency_sign(currency.first));
}

bool spells_periods(const SpellingSigns& signs, NameHint hint) {
  if (!signs.has(Sign::decimal) || signs.has_integers()) return false;
  // An exchange rate can stay near 1.2020 for weeks.
  const bool month_first = !signs.has(Sign::not_month_year) && (signs.has(Sign::not_january) || hint.maybe_code);
  return month_first || !signs.has(Sign::not_year_month);
}

bool spells_dotted_codes(const SpellingSigns& signs, NameHint hint) {
  if (hint.code) return signs.has(Sign::fraction);
  if (!signs.has(Sign::trailing_zero)) return false;
  if (hint.maybe_code) return true;
  if (!signs.has(Sign::not_cents)) return false;
  // Amounts that are typed by hand also come as 10.5 and 10.50, but some of them are whole.
  return signs.counts_past_nine() || signs.most_spellings() > (signs.has_integers() ? 2 : 1);
}

CodeKind own_code_kind(const LayoutColumn& column, const Evidence& evidence) {
  const std::int64_t values = evidence.values();
  const std::int64_t numbers = evidence.count(Family::number);
  if (column.declared || numbers == 0 || evidence.typed_cells == values) return CodeKind::none;
  if (numbers + evidence.of(Shape::code).count < values) return CodeKind::none;
  const SpellingSigns& signs = evidence.signs;
  if (column.hint.quantity) return CodeKind::none;
  if (!evidence.currencies.empty()) {
    const bool like_money = signs.has(Sign::cents) || signs.has(Sign::grouped) || evidence.has_ambiguous_numbers();
    const bool words = !like_money && std::ranges::all_of(evidence.currencies, is_wordlike_currency);
    return words && evidence.typed_cells == 0 ? CodeKind::after_a_word : CodeKind::none;
  }
  if (signs.measured()) return CodeKind::none;
  if (const Tally& bare = evidence.of(Trait::bare_exponent)) {
    const bool alone = bare.count == evidence.of(Shape::real).count && !evidence.has_ambiguous_numbers();
    return alone ? CodeKind::exponent : CodeKind::none;
  }
  if (evidence.of(Trait::proves_comma) || evidence.of(Shape::comma_or_group)) {
    const bool named = column.hint.code || (column.hint.maybe_code && signs.has(Sign::not_cents));
    return named && signs.has(Sign::fraction) && evidence.of(Trait::proves_comma) ? CodeKind::list : CodeKind::none;
  }
  if (spells_periods(signs, column.hint)) return CodeKind::period;
  return spells_dotted_codes(signs, column.hint) ? CodeKind::dotted : CodeKind::none;
}

struct SeparatorUse {
  int columns = 0;
  bool for_quantities = false;  // The name or the spelling of one of them says that it holds quantities.
};

// In a file with decimal points, "2,3" is a list of two.
void find_lists(const Layout& layout, const std::vector<Evidence>& evidence, const SheetRules& rules,
                std::vector<CodeKind>& kinds) {
  const auto proves_only = [&](std::size_t index, Trait trait, Trait other) {
    return evidence[index].of(trait) && !evidence[index].of(other) && kinds[index] == CodeKind::none &&
           holds_numbers(layout.columns[index], evidence[index], rules);
  };
  const auto use_of = [&](Trait trait, Trait other) {
    SeparatorUse use;
    for (std::size_t index = 0; index < kinds.size(); ++index) {
      if (!proves_only(index, trait, other) || layout.columns[index].hint.maybe_code) continue;
      ++use.columns;
      use.for_quantities |= layout.columns[index].hint.quantity || evidence[index].signs.measured();
    }
    return use;
  };
  const SeparatorUse points = use_of(Trait::proves_point, Trait::proves_comma);
  if (points.columns == 0) return;
  // Semicolons are used where the comma is the decimal separator, so there the points may be the odd ones.
  const SeparatorUse commas = use_of(Trait::proves_comma, Trait::proves_point);
  if (rules.delimiter == ";" && (commas.for_quantities || (points.columns <= commas.columns && !points.for_quantities)))
    return;
  for (std::size_t index = 0; index < kinds.size(); ++index) {
    const LayoutColumn& column = layout.columns[index];
    const SpellingSigns& signs = evidence[index].signs;
    const bool amounts = signs.measured() || (column.hint.quantity && !signs.has(Sign::not_cents));
    if (!column.declared && !amounts && proves_only(index, Trait::proves_comma, Trait::proves_point))
      kinds[index] = CodeKind::list;
  }
}

}  // namespace

bool holds_numbers(const LayoutColumn& column, const Evidence& evidence, const SheetRules& rules) {
  if (column.declared) {
    const TypeId type = column.declared->id;
    return type == TypeId::int64 || type == TypeId::float64 || type == TypeId::decimal;
  }
  return evidence.count(Family::number) == evidence.values() && (rules.untyped || evidence.typed_cells > 0);
}

std::vector<CodeKind> find_code_columns(const Layout& layout, const std::vector<Evidence>& evidence,
                                        const SheetRules& rules) {
  std::vector<CodeKind> kinds(layout.columns.size());
  for (std::size_t index = 0; index < kinds.size(); ++index)
    kinds[index] = own_code_kind(layout.columns[index], evidence[index]);
  find_lists(layout, evidence, rules, kinds);
  return kinds;
}

}  // namespace sheaf
