#include "table/totals/reduction.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>

namespace sheaf {
namespace {

// A proved total, and what it takes off the pile.
struct Finish {
  std::size_t first = 0;  // At the pile's size, it takes nothing: an average, or a figure that is only repeated.
  Sums sums;
  std::vector<Term> terms;
  double surprise = 0;
  std::size_t fellows = 0;  // Lines on top of the pile that are totals together with it.
};

// Some entries of the pile that share a sign.
struct SignedTerm {
  std::size_t first = 0;
  std::size_t end = 0;
  Sums sums;
};

// Whether a figure is larger than all these lines together, so that its total would have to go on beyond them.
bool exceeds(const FigureLine& line, const Sums& sums) {
  return std::ranges::any_of(line.figures,
                             [&](const Figure& figure) { return std::abs(figure.value) > sums.at(figure.place).size; });
}

// Entries go onto a pile one by one, and each line is tried as the total of what lies on top.
class Reducer {
 public:
  Reducer(std::vector<Entry> entries, const ReductionRules& rules) : rules_(rules) {
    result_.entries = std::move(entries);
    result_.wary = rules.wary;
  }

  void run(bool above_first) {
    // Labels go first: a line that a labelled total adds up is data, whatever else it equals.
    constexpr int kMostRounds = 12;
    for (int round = 0; round < kMostRounds; ++round) {
      const std::size_t before = result_.totals.size();
      sweep(above_first);
      sweep(!above_first);
      const bool changed = result_.totals.size() > before;
      if (!changed && (late_ || !rules_.complete)) return;
      late_ = !changed;
    }
  }

  Reduction& result() { return result_; }
  double named_surprise() const { return named_surprise_; }

 private:
  void sweep(bool upwards) {
    std::vector<Entry> waiting = std::exchange(result_.entries, {});
    if (upwards) turn_over(waiting);
    upwards_ = upwards;
    pile_.clear();
    pile_.reserve(waiting.size());
    for (std::size_t index = 0; index < waiting.size(); ++index) {
      Entry& entry = waiting[index];
      next_ = index + 1 < waiting.size() ? &waiting[index + 1] : nullptr;
      if (auto finish = entry.line ? prove(entry) : std::nullopt) {
        take(entry, std::move(*finish));
      } else {
        pile_.push_back(std::move(entry));
      }
    }
    if (upwards) turn_over(pile_);
    result_.entries = std::move(pile_);
  }

  std::optional<Finish> prove(const Entry& entry) const {
    const TotalLabel label = entry.label();
    if (label == TotalLabel::declared && (late_ || upwards_ == pile_.empty())) {
      return as_sum(entry).value_or(Finish{.first = pile_.size()});
    }
    if (pile_.empty() || label == TotalLabel::opening || label == TotalLabel::declared) return std::nullopt;
    if (label == TotalLabel::average) return upwards_ ? std::nullopt : as_mean(entry);
    const LineKind kind = kind_of(entry);
    if (kind == LineKind::named && (!late_ || (rules_.long_table && next_ != nullptr))) return std::nullopt;
    if (auto found = as_sum(entry)) return found;
    if (upwards_ || (rules_.wary[kind] && (rules_.long_table || kind != LineKind::named))) return std::nullopt;
    if (auto found = as_signed_sum(entry)) return found;
    if (!late_ || !entry.claims_total()) return std::nullopt;
    return as_one_of_several(entry).or_else([&] { return from_earlier_totals(entry); });
  }

  bool is_natural(std::size_t first) const { return first == 0 || is_boundary(pile_[first - 1], pile_[first]); }
  bool is_last() const { return next_ == nullptr && (rules_.complete || upwards_); }
  std::size_t proved(LineKind kind) const { return rules_.proved_before[kind] + result_.proved[kind]; }

  TotalClaim claim_of(const Entry& entry, const Sums& sums, std::size_t first, bool has_totals) const {
    const LineKind kind = kind_of(entry);
    return {.entry = entry,
            .sums = sums,
            .agreement = compare(*entry.line, sums, rules_.places),
            .natural = is_natural(first),
            .whole_table = first == 0 && next_ == nullptr && rules_.complete,
            .has_totals = has_totals,
            .wary = rules_.wary[kind],
            .vouched = proved(kind) > 0 || (kind == LineKind::labelled && proved(LineKind::marked) > 0),
            .size = size_of(*entry.line, rules_.places)};
  }

  // The one total at the foot of a table is that of all its lines, or a line was put in that it misses.
  bool must_be_natural(const Entry& entry) const {
    const bool bare_word = entry.label() == TotalLabel::whole || entry.label() == TotalLabel::certain;
    return !entry.claims_total() || (bare_word && is_last() && result_.totals.empty());
  }

  // How many lines of its own kind a line looks past. Where they are many, they are data.
  std::size_t patience(const Entry& entry) const {
    if (is_last()) return pile_.size();
    return kind_of(entry) == LineKind::named ? 200 : rules_.wary[kind_of(entry)] ? 2 : 16;
  }

  std::optional<Finish> as_sum(const Entry& entry, std::size_t fellows = 0) const {
    const std::size_t end = pile_.size() - fellows;
    const bool only_natural = must_be_natural(entry) || fellows > 0;
    std::size_t patience_left = patience(entry);
    std::optional<Finish> nearest;
    Sums sums;
    bool has_totals = false;
    for (std::size_t first = end; first-- > 0;) {
      const Entry& added = pile_[first];
      if (added.line && kind_of(added) == kind_of(entry)) {
        if (patience_left == 0 && !(entry.label() >= TotalLabel::hint && exceeds(*entry.line, sums))) break;
        patience_left -= patience_left > 0 ? 1 : 0;
      }
      added.add_to(sums);
      has_totals |= added.depth > 0;
      const bool natural = is_natural(first);
      // A total that only repeats the last may rather be the first line of the next.
      const bool repeats = has_totals && first + 1 == end && !(late_ && entry.claims_total());
      // To start at an unproved total would take it for data, and leave its own lines unchecked.
      if ((natural || (!only_natural && !nearest && !added.claims_total())) && !repeats) {
        const TotalClaim claim = claim_of(entry, sums, first, has_totals);
        if (holds(claim) && stands_apart(claim)) {
          nearest = {first, sums, {}, claim.agreement.surprise, fellows};
        }
      }
      if (natural && nearest) break;
    }
    if (nearest) add_terms(*nearest, nearest->first, end, 1);
    return nearest;
  }

  // A line without a label after some totals may be the first of a group that has none.
  bool stands_apart(const TotalClaim& claim) const {
    if (kind_of(claim.entry) != LineKind::named || !claim.has_totals) return true;
    return next_ == nullptr || is_boundary(claim.entry, *next_) || next_->claims_total() ||
           claim.agreement.surprise >= kBeyondChance;
  }

  // Gross profit, where costs are shown without a minus.
  std::optional<Finish> as_signed_sum(const Entry& entry) const {
    constexpr std::size_t kMostSigned = 60;
    const bool labelled = entry.label() >= TotalLabel::hint;
    if (!labelled && pile_.back().depth == 0) return std::nullopt;
    const std::size_t most_terms = labelled ? 8 : 4;
    for (std::size_t count = 2; count <= std::min(pile_.size(), kMostSigned); ++count) {
      const std::size_t first = pile_.size() - count;
      // A total above its lines is proved by the other sweep. Taken as a term before that, it would pass for data.
      if (pile_[first].claims_total() && (!late_ || pile_[first].label() >= TotalLabel::certain)) break;
      if (!is_natural(first) && pile_[first].depth == 0) continue;
      const std::vector<SignedTerm> terms = terms_from(first, count > most_terms);
      if (terms.size() > most_terms) break;
      if (auto found = with_signs(entry, terms)) return found;
    }
    return std::nullopt;
  }

  // With `in_runs`, data lines that follow each other share their sign, but for the very first.
  std::vector<SignedTerm> terms_from(std::size_t first, bool in_runs) const {
    std::vector<SignedTerm> terms;
    for (std::size_t index = first; index < pile_.size(); ++index) {
      const bool joins = in_runs && index > first + 1 && pile_[index].depth == 0 && !is_natural(index);
      if (!joins) terms.push_back({index});
      terms.back().end = index + 1;
      pile_[index].add_to(terms.back().sums);
    }
    return terms;
  }

  std::optional<Finish> with_signs(const Entry& entry, const std::vector<SignedTerm>& terms) const {
    const Figure& largest =
        *std::ranges::max_element(entry.line->figures, {}, [](const Figure& figure) { return std::abs(figure.value); });
    const bool has_totals = std::ranges::any_of(terms, [&](const auto& term) { return pile_[term.first].depth > 0; });
    for (unsigned minus = 1; minus < 1U << terms.size(); ++minus) {
      // Only a total is subtracted from what follows it: costs, then revenue.
      if ((minus & 1) != 0 && pile_[terms[0].first].depth == 0) continue;
      const auto sign = [&](std::size_t index) { return (minus >> index & 1) != 0 ? -1 : 1; };
      Amount amount;
      for (std::size_t index = 0; index < terms.size(); ++index) {
        amount.add(terms[index].sums.at(largest.place), sign(index));
      }
      if (std::abs(amount.sum - largest.value) > rounding_allowance(largest, amount, rules_.places[largest.place])) {
        continue;
      }
      Finish finish{.first = terms[0].first};
      for (std::size_t index = 0; index < terms.size(); ++index) {
        finish.sums.add(terms[index].sums, sign(index));
        add_terms(finish, terms[index].first, terms[index].end, sign(index));
      }
      TotalClaim claim = claim_of(entry, finish.sums, finish.first, has_totals);
      claim.signed_sum = claim.natural = true;
      // A margin in per cent is no sum, and need not lie among the margins of the lines.
      if (has_totals && std::abs(claim.agreement.wrong.value) < 10 && claim.agreement.surprise >= kBeyondChance) {
        claim.agreement.disagree = 0;
      }
      finish.surprise = claim.agreement.surprise;
      if (holds(claim) && stands_apart(claim)) return finish;
    }
    return std::nullopt;
  }

  // "Total North" and "Total South" under rows of both.
  std::optional<Finish> as_one_of_several(const Entry& entry) const {
    Sums together;
    entry.add_to(together);
    for (std::size_t count = 1; count < pile_.size() && pile_[pile_.size() - count].claims_total(); ++count) {
      pile_[pile_.size() - count].add_to(together);
      if (pile_[pile_.size() - count - 1].claims_total()) continue;
      FigureLine line = *entry.line;
      for (Figure& figure : line.figures) figure.value = together.at(figure.place).sum;
      Entry joint = entry;
      joint.line = std::make_shared<const FigureLine>(std::move(line));
      return as_sum(joint, count);
    }
    return std::nullopt;
  }

  // Working capital: two totals that lie apart, or within others by now. Or one, given again in a summary.
  std::optional<Finish> from_earlier_totals(const Entry& entry) const {
    for (auto one = earlier_.rbegin(); one != earlier_.rend(); ++one) {
      for (auto other = earlier_.rbegin(); other != earlier_.rend(); ++other) {
        for (const int sign : {1, -1}) {
          Finish finish{pile_.size(), *one->sums, {{one->number, 1}}};
          if (one != other) {
            finish.sums.add(*other->sums, sign);
            finish.terms.push_back({other->number, sign});
          }
          const Agreement found = compare(*entry.line, finish.sums, rules_.places);
          if (found.adds_up() && (found.surprise >= 10 || (found.exact && entry.label() == TotalLabel::result) ||
                                  entry.label() == TotalLabel::listed)) {
            return finish;
          }
        }
      }
    }
    return std::nullopt;
  }

  std::optional<Finish> as_mean(const Entry& entry) const {
    if (next_ != nullptr && !is_boundary(entry, *next_) && !next_->claims_total()) return std::nullopt;
    Sums sums;
    for (std::size_t first = pile_.size(); first-- > 0;) {
      pile_[first].add_to(sums);
      if (is_natural(first) && sums.lines >= 3 && !is_full(*entry.line, sums) &&
          is_mean(*entry.line, sums, rules_.places)) {
        return Finish{.first = pile_.size()};
      }
    }
    return std::nullopt;
  }

  void add_terms(Finish& finish, std::size_t first, std::size_t end, int sign) const {
    for (; rules_.with_terms && first < end; ++first) finish.terms.push_back({pile_[first].number, sign});
  }

  void note_figures(const FigureLine& line, const Sums& sums) {
    for (const Figure& figure : line.figures) {
      const PlaceFacts& place = rules_.places[figure.place];
      const Amount amount = sums.at(figure.place);
      if (passes_as_average(figure, sums, place)) {
        result_.averages.push_back(
            {line.number, Total::Verdict::wrong, {}, line.name, place.place, figure.value, amount.sum});
      } else if (amount.nonzero > 1 &&
                 std::abs(amount.sum - figure.value) <= rounding_allowance(figure, amount, place)) {
        result_.summed.push_back(place.place);
      }
    }
  }

  void take(const Entry& entry, Finish finish) {
    constexpr std::size_t kEarlierTotals = 12;
    const LineKind kind = kind_of(entry);
    ++result_.proved[kind];
    const auto taken = std::span(pile_).subspan(finish.first);
    for (const Entry& fellow : taken.last(finish.fellows)) result_.totals.push_back({.number = fellow.number});
    result_.totals.push_back({.number = entry.number, .terms = std::move(finish.terms)});
    if (taken.empty()) {
      if (!pile_.empty()) pile_.back().breaks[1] = true;
      return;
    }
    if (finish.fellows == 0) note_figures(*entry.line, finish.sums);
    Entry total{.sums = std::make_shared<Sums>(std::move(finish.sums)),
                .number = entry.number,
                .depth = std::ranges::max(taken, {}, &Entry::depth).depth + 1,
                .breaks = {taken[0].breaks[0], entry.breaks[1]}};
    // Each of these had a few places to end at.
    if (kind == LineKind::named && total.depth == 1) named_surprise_ += std::max(finish.surprise - 1.5, 0.01);
    pile_.resize(finish.first);
    earlier_.push_back(total);
    if (earlier_.size() > kEarlierTotals) earlier_.pop_front();
    pile_.push_back(std::move(total));
  }

  const ReductionRules& rules_;
  Reduction result_;
  std::vector<Entry> pile_;
  std::deque<Entry> earlier_;
  const Entry* next_ = nullptr;
  bool upwards_ = false;
  bool late_ = false;  // No label proves anything more.
  double named_surprise_ = 0;
};

// Makes the rules wary of the kinds whose totals in this reading are likely chance. Returns whether there are any.
bool grow_wary(Reducer& reading, const ByKind<std::size_t>& lines, ReductionRules& rules) {
  const Reduction& found = reading.result();
  bool any = false;
  const auto doubt = [&](LineKind kind) { any |= !std::exchange(rules.wary[kind], true) && found.proved[kind] > 0; };
  for (const LineKind kind : {LineKind::sparse, LineKind::hinted, LineKind::labelled}) {
    if (lines[kind] >= 4 && 3 * found.proved[kind] < lines[kind]) doubt(kind);
  }
  const auto left_over = static_cast<std::size_t>(std::ranges::count(found.entries, 0U, &Entry::depth));
  const bool pattern = found.proved[LineKind::named] >= 2 && reading.named_surprise() >= kBeyondChance &&
                       3 * left_over < lines[LineKind::named];
  if (reading.named_surprise() > 0 && !pattern) doubt(LineKind::named);
  return any;
}

Reduction read_one_way(const std::vector<Entry>& entries, ReductionRules rules, bool above_first) {
  ByKind<std::size_t> lines;
  for (const Entry& entry : entries) lines[kind_of(entry)] += entry.line ? 1 : 0;
  while (true) {
    Reducer reading(entries, rules);
    reading.run(above_first);
    if (grow_wary(reading, lines, rules)) continue;
    reading.result().wary = rules.wary;
    return std::move(reading.result());
  }
}

}  // namespace

Reduction reduce(const std::vector<Entry>& entries, ReductionRules rules) {
  rules.wary[LineKind::named] |= rules.long_table;
  Reduction below = read_one_way(entries, rules, false);
  const auto open = [](const Reduction& reading) {
    return std::ranges::count_if(reading.entries,
                                 [](const Entry& entry) { return entry.claims_total() || entry.sparse; });
  };
  if (below.totals.empty() || open(below) == 0) return below;
  Reduction above = read_one_way(entries, rules, true);
  return open(above) < open(below) ? above : below;
}

}  // namespace sheaf
