#include "table/totals/agreement.h"

#include <algorithm>
#include <cmath>

namespace sheaf {
namespace {

double float_noise(const Figure& figure, const Amount& amount) {
  return 1e-12 * (amount.size + std::abs(figure.value));
}

double bits_of(double steps) { return std::log2(std::max(steps, 1.0)); }

// Where signs differ, a wrong sum lies among its figures too. Only a rate, or their very mean, is then let pass.
bool is_like_an_average(const Figure& figure, const Amount& amount, const PlaceFacts& place) {
  if (figure.value < amount.low || figure.value > amount.high) return false;
  if (amount.low == amount.high || (!amount.subtracts && amount.has_one_sign())) return true;
  const bool are_rates = place.unit < 1 && amount.low >= -100 && amount.high <= 100;
  return are_rates || std::abs(amount.sum / amount.figures - figure.value) <= std::max(figure.unit, place.unit) / 2;
}

}  // namespace

double rounding_allowance(const Figure& figure, const Amount& amount, const PlaceFacts& place) {
  // Errors mostly cancel: four standard deviations are far less than the worst case, once there are many.
  const double count = amount.figures;
  const double units = count < 2 ? 0 : std::min(count / 2, 1.2 * std::sqrt(count));
  double allowed = units * place.unit + std::max(figure.unit, place.unit) / 2;
  // Small whole numbers are counts, which nobody rounds.
  if (place.unit >= 1) allowed = std::min(allowed, 0.03 * amount.size);
  return allowed + float_noise(figure, amount);
}

Agreement compare(const FigureLine& line, const Sums& sums, std::span<const PlaceFacts> places) {
  Agreement found;
  double last_steps = 0;
  for (const Figure& figure : line.figures) {
    const Amount amount = sums.at(figure.place);
    const PlaceFacts& place = places[figure.place];
    const double off = std::abs(amount.sum - figure.value);
    const double allowed = rounding_allowance(figure, amount, place);
    if (off > allowed) {
      if (figure.value == sums.lines) {
        ++(amount.figures == 0 ? found.trivial : found.no_sums);
      } else if (amount.figures == 0 || (sums.lines > 1 && is_like_an_average(figure, amount, place))) {
        ++found.no_sums;
      } else if (found.disagree++ == 0) {
        found.wrong = figure;
      }
      continue;
    }
    if (figure.value == 0) {
      ++found.trivial;
      continue;
    }
    ++found.sums;
    const double blur = off <= float_noise(figure, amount) ? 0 : 2 * allowed;
    found.exact &= blur == 0;
    found.same_signs &= amount.has_one_sign();
    found.digits += bits_of(std::abs(figure.value) / std::max(place.unit, blur));
    const double steps = std::round(std::abs(figure.value) / std::max({place.step(), place.unit, blur}));
    if (amount.nonzero < 2 || steps == last_steps) continue;
    last_steps = steps;
    ++found.independent;
    found.surprise += bits_of(steps);
  }
  // Among many columns, one agrees now and then.
  found.surprise -= bits_of(1 + 3 * found.no_sums);
  return found;
}

bool passes_as_average(const Figure& figure, const Sums& sums, const PlaceFacts& place) {
  const Amount amount = sums.at(figure.place);
  return std::abs(amount.sum - figure.value) > rounding_allowance(figure, amount, place) && amount.figures > 1 &&
         figure.value != sums.lines && is_like_an_average(figure, amount, place);
}

bool is_mean(const FigureLine& line, const Sums& sums, std::span<const PlaceFacts> places) {
  return std::ranges::all_of(line.figures, [&](const Figure& figure) {
    const Amount amount = sums.at(figure.place);
    const double allowed = std::max(figure.unit, places[figure.place].unit) / 2 + float_noise(figure, amount);
    return amount.figures > 1 && std::abs(amount.sum / amount.figures - figure.value) <= allowed;
  });
}

}  // namespace sheaf
