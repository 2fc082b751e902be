// How the numbers of a column are spelt, which tells amounts from codes such as 1.10, and thousands from decimals.
// Only a column's first rows are looked at so closely, unless its name says that it may hold codes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "table/rules/value.h"

namespace sheaf {

enum class Sign : std::uint8_t {
  dressed,        // A minus, a currency or a percent sign.
  grouped,        // 1,234.5
  exponent,       // 1.5e3, but not what Excel shortened.
  small_integer,  // 1 to 999
  large_integer,
  decimal,
  fraction,       // Decimals that are not all zero.
  trailing_zero,  // 1.10, which a number would make 1.1.
  cents,          // Two decimals.
  not_cents,      // Another count of decimals.
  round_group,    // 32.500, which can be read both ways.
  rounder_group,  // 450.000
  not_month_year,
  not_year_month,
  not_january,  // Its whole part is not 1.
};

class SpellingSigns {
 public:
  static constexpr std::int64_t kRows = 1000;

  // For a number or a code.
  void note(const Value& value, const Cell& cell);
  void add(const SpellingSigns& later);

  bool has(Sign sign) const { return (signs_ >> static_cast<int>(sign) & 1) != 0; }
  bool has_integers() const { return has(Sign::small_integer) || has(Sign::large_integer); }
  // Whether something is written that no code has.
  bool measured() const { return has(Sign::dressed) || has(Sign::grouped) || has(Sign::exponent); }

  // How many ways the most varied number is written: 2 for 1.4 and 1.40.
  int most_spellings() const;
  // Whether 3.9 and 3.10 follow each other, in either order.
  bool counts_past_nine() const;

 private:
  struct Decimal {
    std::uint32_t whole;
    std::uint32_t fraction;
    std::uint32_t digits;  // Of the fraction.

    auto operator<=>(const Decimal&) const = default;
  };
  static constexpr std::size_t kMostDecimals = 128;

  void set(Sign sign, bool seen = true) { signs_ |= static_cast<std::uint32_t>(seen) << static_cast<int>(sign); }
  void note_text(const Value& value, std::string_view text);
  void note_decimal(const Value& value, Decimal decimal);

  std::uint32_t signs_ = 0;
  std::vector<Decimal> decimals_;  // The first ones, in order.
};

}  // namespace sheaf
