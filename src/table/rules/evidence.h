// What the cells of one column have shown so far. Its size does not grow with the rows, and it does not depend on the
// type that they were taken for, so chunks can be looked at on any thread and added up.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "table/rules/layout.h"
#include "table/rules/spelling_signs.h"
#include "table/rules/value.h"

namespace sheaf {

struct Example {
  std::uint32_t row = 0;
  std::string quoted;
  bool placeholder = false;
};

// A count of cells, with the first few.
struct Tally {
  static constexpr std::int64_t kExamples = 3;

  std::int64_t count = 0;
  std::vector<Example> examples;  // By rising row.

  void note(std::uint32_t row, const Cell& cell) {
    if (count++ < kExamples) [[unlikely]] {
      add_example(row, cell);
    }
  }
  void add(const Tally& other);
  explicit operator bool() const { return count > 0; }

  std::string first_cell(const LayoutColumn& column) const;
  // `C3 "tbc", C9 "n/a" and 4 more`
  std::string describe(const LayoutColumn& column) const;

 private:
  void add_example(std::uint32_t row, const Cell& cell);
};

struct Evidence {
  std::int64_t typed_cells = 0;  // Values that the workbook stores as other than text.
  std::array<Tally, kShapes> shapes;
  std::array<Tally, kTraits> traits;
  std::map<std::string, Tally> errors;
  std::map<std::uint8_t, Tally> currencies;
  std::int64_t plain_zeros = 0;            // They need no percent sign, and no Dr or Cr.
  std::vector<std::uint16_t> month_names;  // The ids of those that dates are written with.
  SpellingSigns signs;

  [[gnu::always_inline]] void note(Value value, std::uint32_t row, const Cell& cell) {
    shapes[static_cast<std::size_t>(value.shape)].note(row, cell);
    for (unsigned bits = value.traits; bits != 0; bits &= bits - 1) traits[__builtin_ctz(bits)].note(row, cell);
    const bool number = value.shape == Shape::integer || value.shape == Shape::real;
    plain_zeros +=
        static_cast<int>(number) & static_cast<int>(value.integer == 0) & static_cast<int>(!value.has(Trait::percent));
    if ((value.currency | value.month_name) != 0 || value.shape == Shape::error) [[unlikely]] {
      note_kind(value, row, cell);
    }
  }
  void add(const Evidence& other);

  const Tally& of(Shape shape) const { return shapes[static_cast<std::size_t>(shape)]; }
  const Tally& of(Trait trait) const { return traits[static_cast<std::size_t>(trait)]; }
  Tally& of(Trait trait) { return traits[static_cast<std::size_t>(trait)]; }
  std::int64_t count(Family family) const;
  std::int64_t values() const;
  // The values of all families but this one; with Family::none, all values.
  Tally values_outside(Family family) const;

  bool has_ambiguous_numbers() const { return of(Shape::point_or_group) || of(Shape::comma_or_group); }
  bool has_ambiguous_dates() const { return of(Shape::unordered_date) || of(Shape::unordered_timestamp); }
  // EUR and € are one currency.
  bool has_several_currencies() const;
  // Whether Dr and Cr tell the amounts apart, so that they are wrong without them.
  bool has_unsettled_marks() const;
  // Those of `among` that have all the names of months.
  Languages languages(Languages among) const;

 private:
  void note_kind(Value value, std::uint32_t row, const Cell& cell);
  void note_month_name(std::uint16_t id);
};

}  // namespace sheaf
