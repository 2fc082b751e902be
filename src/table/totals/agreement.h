// How well the figures of a line agree with the sums of others, and how unlikely that is by chance.
#pragma once

#include <span>

#include "table/totals/entry.h"

namespace sheaf {

// Steps on the scale of Agreement::digits and surprise. Whole numbers under 20 add up by chance all the time.
inline constexpr double kNotSmall = 4.3;
inline constexpr double kUnlikely = 8;
inline constexpr double kBeyondChance = 12;
inline constexpr double kBeyondManyChances = 18;

struct Agreement {
  // Each figure is counted in one of these.
  int sums = 0;
  int trivial = 0;   // A zero over figures that add up to nothing, or the number of lines.
  int no_sums = 0;   // It lies among the figures above it, as an average, a rate or a year does.
  int disagree = 0;  // The first of them is `wrong`.

  bool exact = true;       // No sum needed the allowance for rounding.
  bool same_signs = true;  // Within each sum.
  int independent = 0;     // Sums of several figures, less those that are only a multiple of another.
  double digits = 0;       // The size of the agreeing figures, in bits.
  double surprise = 0;     // The same for the independent sums alone, less what round figures explain.
  Figure wrong;

  bool adds_up() const { return sums > 0 && disagree == 0; }
};

Agreement compare(const FigureLine& line, const Sums& sums, std::span<const PlaceFacts> places);

// How far a figure may lie from the sum of others that were each rounded.
double rounding_allowance(const Figure& figure, const Amount& amount, const PlaceFacts& place);

bool is_mean(const FigureLine& line, const Sums& sums, std::span<const PlaceFacts> places);

// Whether the figure is no sum of these lines, and passes as an average or a rate of theirs.
bool passes_as_average(const Figure& figure, const Sums& sums, const PlaceFacts& place);

}  // namespace sheaf
