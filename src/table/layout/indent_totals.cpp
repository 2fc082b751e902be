#include "table/layout/indent_totals.h"

#include <algorithm>

namespace sheaf {
namespace {

// Such a row is left to the proof of labelled totals.
bool has_total_label(const FigureLine& line) { return line.label >= TotalLabel::result; }

}  // namespace

void IndentTotals::add(FigureLine line, std::uint64_t depth) {
  for (const Figure& figure : line.figures) places_[figure.place].note(figure);
  while (!levels_.empty() && levels_.back().depth > depth) {
    const bool is_outermost = levels_.size() == 1 || levels_[levels_.size() - 2].depth <= depth;
    close_level(is_outermost && !line.figures.empty() ? &line : nullptr);
  }
  if (levels_.empty() || levels_.back().depth < depth) levels_.push_back({depth, line.number});
  last_row_ = line.number;
  Level& level = levels_.back();
  level.last.reset();
  if (line.figures.empty() || has_total_label(line)) return;
  level.sums.add(line);
  level.last = std::move(line);
}

void IndentTotals::close_level(const FigureLine* next) {
  const Level closed = std::move(levels_.back());
  levels_.pop_back();
  if (closed.sums.lines == 0) return;
  const bool labelled = next != nullptr && has_total_label(*next);
  const bool summed_below = next != nullptr && (labelled ? compare(*next, closed.sums, places_).adds_up()
                                                         : try_total(*next, closed.sums, false));
  if (levels_.empty()) return;
  Level& outer = levels_.back();
  if (!outer.last) {
    if (labelled || !summed_below) outer.sums.add(closed.sums);
    return;
  }
  if (labelled && summed_below && !compare(*outer.last, closed.sums, places_).adds_up()) return;
  if (!try_total(*outer.last, closed.sums, true)) above_.found.details.push_back({closed.first_row, last_row_});
}

bool IndentTotals::try_total(const FigureLine& line, const Sums& sums, bool is_above) {
  Reading& reading = is_above ? above_ : below_;
  const Agreement found = compare(line, sums, places_);
  if (found.adds_up() || (found.disagree == 0 && found.no_sums == 0)) {
    reading.found.proved.push_back({line.number, is_above, is_above ? last_row_ : 0});
    return true;
  }
  const Figure& figure = found.disagree > 0 ? found.wrong : line.figures[0];
  reading.failed.push_back({.total = {.number = line.number,
                                      .verdict = Total::Verdict::wrong,
                                      .name = line.name,
                                      .place = figure.place,
                                      .stated = figure.value,
                                      .sum = sums.at(figure.place).sum},
                            .partly = found.sums >= found.disagree + found.no_sums && found.digits >= 6,
                            .of_several = sums.lines > 1});
  return false;
}

IndentTotals::Found IndentTotals::finish() {
  while (!levels_.empty()) close_level(nullptr);
  const auto evidence = [](const Reading& reading) {
    return std::ssize(reading.found.proved) + std::ranges::count(reading.failed, true, &Failed::partly);
  };
  Reading& reading = evidence(below_) > evidence(above_) ? below_ : above_;
  // Where most such rows are totals, one that does not add up is a wrong total.
  const bool are_totals = reading.found.proved.size() >= reading.failed.size();
  for (Failed& failed : reading.failed) {
    if (failed.partly || (are_totals && failed.of_several)) reading.found.wrong.push_back(std::move(failed.total));
  }
  std::ranges::sort(reading.found.proved, {}, &RowTotal::row);
  std::ranges::sort(reading.found.wrong, {}, &Total::number);
  std::ranges::sort(reading.found.details, {}, &RowRange::first);
  return std::move(reading.found);
}

}  // namespace sheaf
