#include "table/totals/proof.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "table/totals/verdict.h"

namespace sheaf {
namespace {

// A report fits among the held entries, line by line. Of a longer table, runs of data lines are held as their sums.
constexpr std::size_t kMostEntries = 2048;
constexpr std::size_t kRecentEntries = 256;
constexpr std::size_t kMostOpenClaims = 64;
constexpr std::size_t kMostPlaces = 256;

double unit_of_text(std::string_view text, const Value& value) {
  const double scale = value.has(Trait::percent) ? 0.01 : 1;
  const std::size_t mark = text.find_last_of(".,");
  if (value.shape == Shape::integer || mark == std::string_view::npos) return scale;
  std::size_t end = mark + 1;
  while (end < text.size() && is_digit(text[end])) ++end;
  if (end == mark + 1 || (end < text.size() && ascii_lower(text[end]) == 'e')) return 0;
  double unit = scale;
  for (std::size_t digit = mark + 1; digit < end; ++digit) unit /= 10;
  return unit;
}

// The hours of a time sheet add up, though 7:30 is a time of day and their total, 41:07, may be text.
std::optional<double> hours_of(const Cell& cell, const Value& value) {
  if (value.shape == Shape::time) return 24.0 * static_cast<double>(value.integer) / kDay;
  if (value.shape == Shape::duration) return 24 * value.real;
  const std::string_view text = cell.kind == CellKind::text ? cell.text() : "";
  if (text.size() < 5 || text.size() > 8 || text[text.size() - 3] != ':') return std::nullopt;
  const auto hours = parse_integer(text.substr(0, text.size() - 3));
  const auto minutes = parse_integer(text.substr(text.size() - 2));
  return hours && minutes ? std::optional(static_cast<double>(*hours * 60 + *minutes) / 60) : std::nullopt;
}

// `into` becomes a run of data, if it is none yet.
void join_entries(Entry& into, const Entry& next) {
  if (into.line || into.sums.use_count() > 1) {
    auto sums = std::make_shared<Sums>();
    into.add_to(*sums);
    into = {.sums = std::move(sums), .number = into.number, .depth = into.depth, .breaks = into.breaks};
  }
  next.add_to(*into.sums);
  into.breaks[1] = next.breaks[1];
}

}  // namespace

std::optional<Figure> figure_of(const Cell& cell, const Value& value) {
  if (value.shape != Shape::integer && value.shape != Shape::real) {
    const std::optional<double> hours = hours_of(cell, value);
    return hours ? std::optional(Figure{cell.column, *hours, 1.0 / 3600}) : std::nullopt;
  }
  if (cell.kind == CellKind::text) return Figure{cell.column, value.number(), unit_of_text(cell.text(), value)};
  const std::optional<int> decimals = cell.decimals();
  return Figure{cell.column, value.number(), decimals ? std::pow(10.0, -*decimals) : 0};
}

struct TotalsProof::State {
  ReductionRules rules;
  std::vector<PlaceFacts> places;
  std::vector<std::uint32_t> slots;  // For each place, its index in `places` and 1; or 0.
  std::vector<Entry> entries;
  std::vector<Total> totals;
  std::vector<Total> averages;
  std::map<std::uint32_t, std::int64_t> sums_over_averages;  // By place.
  bool after_heading = false;
  std::uint32_t data_texts = 0;  // Of the last line without a label.

  void give_slots(FigureLine& line) {
    std::erase_if(line.figures, [&](Figure& figure) {
      if (figure.place >= slots.size()) slots.resize(figure.place + 1);
      std::uint32_t& slot = slots[figure.place];
      if (slot == 0 && places.size() == kMostPlaces) return true;
      if (slot == 0) {
        places.push_back({.place = figure.place});
        slot = static_cast<std::uint32_t>(places.size());
      }
      figure.place = slot - 1;
      PlaceFacts& facts = places[figure.place];
      facts.note(figure);
      if (line.label < TotalLabel::hint) {
        ++facts.plain_figures;
        facts.largest_plain = std::max(facts.largest_plain, std::abs(figure.value));
      }
      return false;
    });
  }

  void add(FigureLine line) {
    Entry entry{.number = line.number, .breaks = {std::exchange(after_heading, false) || line.after_gap, false}};
    entry.sparse = line.texts < data_texts;
    if (!entries.empty()) {
      Entry& last = entries.back();
      last.breaks[1] = entry.breaks[0];
      last.sparse |= last.line && last.line->texts < line.texts;
    }
    if (line.label < TotalLabel::result && !(entry.sparse && line.texts == 0)) data_texts = line.texts;
    if (rules.long_table) join_last_to_its_run();
    entry.line = std::make_shared<const FigureLine>(std::move(line));
    entries.push_back(std::move(entry));
    if (entries.size() >= kMostEntries) make_room();
  }

  void join_last_to_its_run() {
    const auto is_data = [](const Entry& entry) {
      return entry.depth == 0 && entry.label() == TotalLabel::none && !entry.sparse;
    };
    if (entries.size() < 3) return;
    Entry& run = entries[entries.size() - 2];
    if (!is_data(run) || !is_data(entries.back()) || run.breaks[1]) return;
    join_entries(run, entries.back());
    entries.pop_back();
  }

  void prove() {
    rules.places = places;
    Reduction found = reduce(entries, rules);
    entries = std::move(found.entries);
    std::ranges::move(found.totals, std::back_inserter(totals));
    for (const std::uint32_t place : found.summed) ++sums_over_averages[place];
    for (const Total& average : found.averages) --sums_over_averages[average.place];
    averages.append_range(std::move(found.averages));
    rules.wary = found.wary;
    for (std::size_t kind = 0; kind < found.proved.values.size(); ++kind) {
      rules.proved_before.values[kind] += found.proved.values[kind];
    }
  }

  void judge(std::size_t index) {
    if (auto total = judge_unproved(entries, index, rules)) totals.push_back(std::move(*total));
  }

  void make_room() {
    rules.long_table = true;
    prove();
    // The borders between levels of totals are given up only if nothing else makes room.
    for (const bool keep_levels : {true, false}) {
      if (entries.size() > kMostEntries / 2) join_older(keep_levels);
    }
  }

  void join_older(bool keep_levels) {
    std::vector<Entry> kept;
    std::size_t open_claims = 0;
    bool may_join = false;
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const Entry& entry = entries[index];
      // The lines of a total that stands above them may be yet to come.
      const bool stays = index == 0 || index + kRecentEntries >= entries.size() ||
                         (entry.claims_total() && open_claims++ < kMostOpenClaims);
      if (!stays) judge(index);
      if (!stays && may_join && (!keep_levels || kept.back().depth == entry.depth)) {
        join_entries(kept.back(), entry);
      } else {
        kept.push_back(entry);
        if (!stays) join_entries(kept.back(), {.sums = std::make_shared<Sums>(), .breaks = entry.breaks});
      }
      may_join = !stays;
    }
    entries = std::move(kept);
  }
};

TotalsProof::TotalsProof(bool with_terms) : state_(std::make_unique<State>()) { state_->rules.with_terms = with_terms; }
TotalsProof::~TotalsProof() = default;

void TotalsProof::add(FigureLine line) {
  state_->give_slots(line);
  if (!line.figures.empty()) return state_->add(std::move(line));
  state_->after_heading = true;
  // It may hold formulas without results, or dashes for a section with nothing in it.
  if (line.label >= TotalLabel::listed) state_->totals.push_back({.number = line.number});
}

std::vector<Total> TotalsProof::finish() {
  State& state = *state_;
  state.rules.complete = true;
  state.prove();
  for (std::size_t index = 0; index < state.entries.size(); ++index) state.judge(index);
  std::ranges::sort(state.totals, {}, &Total::number);
  // One line that is far too large leaves its total among the lines. Where most totals are sums, that is no average.
  for (const Total& average : state.averages) {
    if (state.sums_over_averages[average.place] < 0) continue;
    *std::ranges::lower_bound(state.totals, average.number, {}, &Total::number) = average;
  }
  return std::move(state.totals);
}

}  // namespace sheaf
