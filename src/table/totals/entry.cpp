#include "table/totals/entry.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sheaf {

void Amount::add(double value) {
  sum += value;
  size += std::abs(value);
  low = std::min(low, value);
  high = std::max(high, value);
  ++figures;
  nonzero += value != 0 ? 1 : 0;
}

void Amount::add(const Amount& other, int sign) {
  sum += sign * other.sum;
  size += other.size;
  low = std::min(low, other.low);
  high = std::max(high, other.high);
  figures += other.figures;
  nonzero += other.nonzero;
  subtracts |= other.subtracts || sign < 0;
}

void Sums::add(const FigureLine& line) {
  for (const Figure& figure : line.figures) {
    if (figure.place >= amounts.size()) amounts.resize(figure.place + 1);
    amounts[figure.place].add(figure.value);
  }
  ++lines;
  fewest_texts = std::min(fewest_texts, line.texts);
}

void Sums::add(const Sums& other, int sign) {
  amounts.resize(std::max(amounts.size(), other.amounts.size()));
  for (std::size_t slot = 0; slot < other.amounts.size(); ++slot) amounts[slot].add(other.amounts[slot], sign);
  lines += other.lines;
  fewest_texts = std::min(fewest_texts, other.fewest_texts);
}

void Entry::add_to(Sums& total, int sign) const {
  if (!line) return total.add(*sums, sign);
  if (sign > 0) return total.add(*line);
  Sums own;
  own.add(*line);
  total.add(own, sign);
}

bool is_boundary(const Entry& before, const Entry& after) {
  return before.breaks[1] || after.breaks[0] || before.depth != after.depth || before.claims_total() ||
         before.label() == TotalLabel::opening;
}

Size size_of(const FigureLine& line, std::span<const PlaceFacts> places) {
  constexpr std::uint32_t kEnoughLines = 10;
  bool is_ordinary = true;
  for (const Figure& figure : line.figures) {
    const PlaceFacts& place = places[figure.place];
    if (place.plain_figures >= kEnoughLines && std::abs(figure.value) > 2 * place.largest_plain) return Size::outsized;
    is_ordinary &= place.plain_figures >= kEnoughLines && std::abs(figure.value) <= place.largest_plain;
  }
  return is_ordinary ? Size::ordinary : Size::unknown;
}

void turn_over(std::vector<Entry>& entries) {
  std::ranges::reverse(entries);
  for (Entry& entry : entries) std::swap(entry.breaks[0], entry.breaks[1]);
}

void PlaceFacts::note(const Figure& figure) {
  constexpr double kLargestScaled = 9e12;
  if (figure.unit > 0) unit = millionths == 0 ? figure.unit : std::min(unit, figure.unit);
  if (std::abs(figure.value) > kLargestScaled) return;
  const std::int64_t scaled = std::llround(std::abs(figure.value) * 1e6);
  if (millionths == 0 || scaled % millionths != 0) millionths = std::gcd(millionths, scaled);
  if (figure.unit > 0) return;
  while (unit > 1.5e-6 && scaled % std::llround(unit * 1e6) != 0) unit /= 10;
}

}  // namespace sheaf
