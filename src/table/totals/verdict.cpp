#include "table/totals/verdict.h"

#include <algorithm>
#include <cmath>

namespace sheaf {
namespace {

// The lines next to a line, on one side, up to the first boundary.
struct Neighbours {
  Sums sums;
  Agreement agreement;
  bool stale = false;  // The line adds up the farther ones: the nearer were put in later.
};

Neighbours neighbours_of(std::span<const Entry> entries, std::size_t index, bool above,
                         std::span<const PlaceFacts> places) {
  std::size_t first = above ? index : index + 1;
  std::size_t end = first;
  const auto joins = [&](std::size_t before) {
    return !is_boundary(entries[before], entries[before + 1]) && !entries[before + 1].claims_total();
  };
  if (above && first > 0 && !entries[first - 1].claims_total()) {
    for (--first; first > 0 && joins(first - 1);) --first;
  } else if (!above && end < entries.size() && !entries[end].claims_total()) {
    for (++end; end < entries.size() && joins(end - 1);) ++end;
  }
  const FigureLine& line = *entries[index].line;
  Neighbours found;
  for (const Entry& entry : entries.subspan(first, end - first)) {
    entry.add_to(found.sums);
    found.agreement = compare(line, found.sums, places);
    found.stale |= found.agreement.adds_up() && found.agreement.independent > 0 && found.agreement.digits >= kNotSmall;
  }
  return found;
}

// The figure that is furthest from being a mere value of its column, with the sum that it should be.
Total misfit(const FigureLine& line, const Neighbours& near, std::span<const PlaceFacts> places) {
  const Figure& figure = near.agreement.disagree > 0 ? near.agreement.wrong : line.figures.back();
  return {.number = line.number,
          .verdict = Total::Verdict::wrong,
          .name = line.name,
          .place = places[figure.place].place,
          .stated = figure.value,
          .sum = near.sums.at(figure.place).sum};
}

// The sum or difference of the last few entries that gives most of a line's figures, if there is one.
std::optional<Neighbours> nearest_signed_sum(std::span<const Entry> before, const FigureLine& line,
                                             std::span<const PlaceFacts> places) {
  constexpr std::size_t kMostTerms = 5;
  std::optional<Neighbours> best;
  for (std::size_t count = 2; count <= std::min(before.size(), kMostTerms); ++count) {
    for (unsigned minus = 0; minus < 1U << count; ++minus) {
      Neighbours tried;
      for (std::size_t term = 0; term < count; ++term)
        before.last(count)[term].add_to(tried.sums, (minus >> term & 1) != 0 ? -1 : 1);
      const Agreement& found = tried.agreement = compare(line, tried.sums, places);
      const bool is_close = found.disagree > 0 && found.sums >= found.disagree && found.surprise >= kBeyondChance;
      if (is_close && (!best || found.sums > best->agreement.sums)) best = std::move(tried);
    }
  }
  return best;
}

// From 0, for a figure that is its sum, upwards.
double distance(const Total& total) {
  return std::abs(total.stated - total.sum) / std::max({std::abs(total.stated), std::abs(total.sum), 1e-300});
}

}  // namespace

std::optional<Total> judge_unproved(std::span<const Entry> entries, std::size_t index, const ReductionRules& rules) {
  const Entry& entry = entries[index];
  const bool bare = entry.line && entry.sparse && entry.line->texts == 0;
  if (!entry.claims_total() && !bare) return std::nullopt;
  const FigureLine& line = *entry.line;
  if (line.label == TotalLabel::listed || line.label == TotalLabel::result) {
    if (const auto close = nearest_signed_sum(entries.first(index), line, rules.places))
      return misfit(line, *close, rules.places);
  }
  const Neighbours above = neighbours_of(entries, index, true, rules.places);
  const Neighbours below = neighbours_of(entries, index, false, rules.places);
  const bool heads = above.sums.lines == 0 || (below.sums.lines > 0 && distance(misfit(line, below, rules.places)) <
                                                                           distance(misfit(line, above, rules.places)));
  const Neighbours& near = heads ? below : above;
  Total total = misfit(line, near, rules.places);
  const bool after_total = index > 0 && entries[index - 1].depth > 0;
  if (line.label == TotalLabel::listed || line.label == TotalLabel::result || near.sums.lines == 0 ||
      near.agreement.adds_up()) {
    total.verdict = Total::Verdict::unproved;
  }
  if (line.label == TotalLabel::listed) return total;
  if (entries.size() == 1) return std::nullopt;
  if (line.label >= TotalLabel::certain) return total;

  const LineKind kind = kind_of(entry);
  const bool full = near.sums.lines == 0 ? line.texts >= 2 && !entry.sparse : is_full(line, near.sums);
  const bool sparse = near.sums.lines > 1 && line.texts < near.sums.fewest_texts;
  const bool outsized = near.sums.lines > 1 && near.agreement.disagree > 0;
  const bool partly =
      near.agreement.disagree > 0 && near.agreement.surprise >= (full ? kBeyondChance : kBeyondChance / 2);
  const bool last = index + 1 == entries.size() && rules.complete;
  const bool ends = last || entry.breaks[1];
  const std::size_t others = rules.proved_before[kind] + (bare ? 0 : rules.proved_before[LineKind::marked]);
  const bool vouched = !rules.wary[kind] && others >= (full || bare ? 2U : 1U);

  bool plainly =
      partly || vouched || (line.label == TotalLabel::whole && !full && size_of(line, rules.places) == Size::outsized);
  if (line.label == TotalLabel::result) {
    plainly = partly || (after_total && !full);
  } else if (bare) {
    plainly |= last && sparse && above.stale;
  } else if (!rules.wary[kind] || sparse) {
    // A firm may be called "Sum Wing Trading", and one of its figures be near a sum by chance.
    const bool is_alone = near.agreement.disagree == 1 && near.agreement.no_sums <= near.agreement.sums;
    const bool nearly = outsized && distance(total) <= 0.25 && (line.label >= TotalLabel::whole || is_alone);
    plainly |= (sparse && outsized) || (!full && (above.stale || nearly));
    if (line.label == TotalLabel::whole) plainly |= (ends && (sparse || !full)) || (index == 0 && outsized && !full);
  }
  return plainly ? std::optional(total) : std::nullopt;
}

}  // namespace sheaf
