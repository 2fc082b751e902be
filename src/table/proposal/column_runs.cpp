#include "table/proposal/column_runs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "base/text.h"
#include "table/layout_settings.h"
#include "table/proposal/name_splits.h"
#include "table/proposal/vocabulary.h"

namespace sheaf::proposal {
namespace {

using Indexes = std::vector<std::size_t>;
using Runs = std::vector<ColumnRun>;

Indexes span_of(std::size_t first, std::size_t end) {
  return std::views::iota(first, end) | std::ranges::to<Indexes>();
}

void add_once(std::vector<std::string>& texts, const std::string& text) {
  if (!std::ranges::contains(texts, text)) texts.push_back(text);
}

// The name of the column that takes these texts.
std::string level_name(const std::vector<std::string>& texts) {
  const auto most = [&](auto is) { return 2 * std::ranges::count_if(texts, is) >= std::ssize(texts); };
  if (texts.empty()) return "name";
  if (std::ranges::all_of(texts, [](const std::string& text) { return period_of(text) == Period::year; }))
    return "year";
  if (most([](const std::string& text) { return period_of(text) != Period::none; })) return "period";
  return most(is_scenario) ? "scenario" : "name";
}

// The share of the columns with values whose values are of their commonest sort.
double share_of_one_sort(const FramedTable& table, const Indexes& columns) {
  std::map<Sort, double> counts;
  double all = 0;
  for (const std::size_t column : columns) {
    if (table.columns[column].values == 0) continue;
    ++counts[table.columns[column].sort];
    ++all;
  }
  return counts.empty() ? 1 : std::ranges::max(counts | std::views::values) / all;
}

// Among months, a quarter or a year is a total, and so is "YTD". A variance is no date, and cannot share their column.
void set_periods_apart(const FramedTable& table, std::size_t level, ColumnRun& run) {
  Period finest = Period::year;
  bool are_dates = false;
  for (const std::size_t index : run.columns) {
    const Period period = period_of(table.columns[index].parts[level]);
    if (period != Period::none) finest = std::min(finest, period);
    are_dates = are_dates || table.columns[index].has_date_part;
  }
  for (const std::size_t index : run.columns) {
    const std::string& text = table.columns[index].parts[level];
    if (text.contains('*')) continue;
    if (period_of(text) > finest || (period_of(text) == Period::none && names_total(text))) {
      add_once(run.totals, text);
    } else if (are_dates && period_of(text) == Period::none && names_comparison(text)) {
      add_once(run.skipped, text);
    }
  }
}

void add_periods(const FramedTable& table, Runs& runs) {
  ColumnRun run;
  std::vector<std::string> periods;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const TableColumn& column = table.columns[index];
    const bool is_period = period_of(column.name) != Period::none;
    if (is_period) periods.push_back(column.name);
    const bool sums_up =
        !periods.empty() &&
        (names_total(column.name) || (names_comparison(column.name) && table.columns[run.columns[0]].has_date_part));
    if (is_period || (sums_up && column.sort <= Sort::number)) run.columns.push_back(index);
  }
  if (periods.empty() || (periods.size() == 1 && !table.columns[run.columns[0]].has_date_part)) return;
  run.names = {level_name(periods)};
  run.likelihood = (periods.size() > 2 ? 0.88 : 0.62) * (share_of_one_sort(table, run.columns) > 0.7 ? 1 : 0.7);
  set_periods_apart(table, 0, run);
  runs.push_back(std::move(run));
}

void add_split_names(const FramedTable& table, Runs& runs) {
  const auto split = find_name_split(table);
  if (!split) return;
  const double share = static_cast<double>(split->columns.size()) / static_cast<double>(table.columns.size());
  ColumnRun run{.columns = split->columns, .split = split->pattern};
  run.likelihood = split->has_serial_keys ? (share >= 0.3 ? 0.9 : 0.49)
                   : share >= 0.6         ? 0.68
                   : share >= 0.4         ? 0.52
                                          : 0.4;
  const bool are_scenarios = std::ranges::all_of(split->measures, is_scenario);
  run.names = {level_name(split->keys), are_scenarios ? "scenario" : std::string(Unpivot::kValueLevel)};
  if (split->key_side == 1) std::swap(run.names[0], run.names[1]);
  if (level_name(split->keys) == "period") {
    for (const std::string& key : split->keys) {
      if (period_of(key) == Period::none && names_total(key)) run.totals.push_back(key);
    }
  }
  runs.push_back(run);
  if (share_of_one_sort(table, run.columns) == 1) runs.push_back({run.columns, run.likelihood * 0.55, {"name"}});
}

// What names in a series have in common: all but their numbers, their first word, or their last.
std::string name_family(const std::string& name, int way) {
  constexpr std::string_view kBreaks = " _.-:(/";
  if (way == 0) return std::ranges::any_of(name, is_digit) ? without_numbers(name) : "";
  const std::size_t cut = way == 1 ? name.find_first_of(kBreaks) : name.find_last_of(kBreaks);
  if (cut == std::string::npos || cut == 0) return "";
  return fold_case(way == 1 ? name.substr(0, cut) : name.substr(cut));
}

void add_like_names(const FramedTable& table, Runs& runs) {
  const std::size_t count = table.columns.size();
  for (const int way : {0, 1, 2}) {
    std::map<std::string, Indexes> families;
    for (std::size_t index = 1; index < count; ++index)
      families[name_family(table.columns[index].name, way)].push_back(index);
    families.erase("");
    if (families.empty()) continue;
    Indexes columns = std::ranges::max(families | std::views::values, {}, &Indexes::size);
    if (columns.size() < 2 || share_of_one_sort(table, columns) < 0.85) continue;
    // "Under 5" and "85 and over" stand at the ends of "5 to 9", "10 to 14".
    const Sort sort = table.columns[columns[0]].sort;
    const auto joins = [&](const TableColumn& column) {
      return column.sort == sort && std::ranges::any_of(column.name, is_digit);
    };
    if (way == 0 && columns.size() > 2) {
      std::size_t first = columns.front();
      std::size_t end = columns.back() + 1;
      while (first > 1 && joins(table.columns[first - 1])) --first;
      while (end < count && joins(table.columns[end])) ++end;
      if (std::ranges::all_of(std::span(table.columns).subspan(first, end - first), joins))
        columns = span_of(first, end);
    }
    const bool is_unbroken = columns.back() - columns.front() + 1 == columns.size();
    const bool is_major = 2 * columns.size() >= count || (columns.back() + 1 == count && 3 * columns.size() >= count);
    double likelihood = !is_major ? 0.4 : columns.size() > 2 ? 0.76 : 0.49;
    likelihood *= (is_unbroken ? 1 : 0.65) * (way == 0 ? 1.03 : 1);
    runs.push_back({std::move(columns), likelihood, {"name"}});
  }
}

std::set<std::string> words_of(const FramedTable& table, std::size_t column) {
  std::set<std::string> words;
  for (const std::size_t row : table.data_rows | std::views::take(300)) {
    if (table.at(row, column)) words.insert(table.at(row, column).text);
  }
  return words;
}

bool have_like_values(const FramedTable& table, std::size_t one, std::size_t other) {
  const TableColumn& left = table.columns[one];
  const TableColumn& right = table.columns[other];
  if (left.values == 0 || right.values == 0) return true;
  if (left.sort != right.sort) return false;
  if (left.sort == Sort::number)
    return std::abs(left.magnitude - right.magnitude) < 1.3 && left.has_fractions == right.has_fractions;
  if (left.sort != Sort::word) return true;
  const std::set<std::string> words = words_of(table, one);
  const std::set<std::string> others = words_of(table, other);
  const auto shared = std::ranges::count_if(words, [&](const std::string& word) { return others.contains(word); });
  return 3 * shared >= std::min(std::ssize(words), std::ssize(others));
}

void add_like_values(const FramedTable& table, Runs& runs) {
  const std::size_t count = table.columns.size();
  if (count < 3) return;
  std::size_t best = 1;
  std::size_t best_end = 1;
  for (std::size_t first = 1, end = 2; end <= count; ++end) {
    if (end - first >= best_end - best) std::tie(best, best_end) = std::pair(first, end);
    if (end < count && !have_like_values(table, end - 1, end)) first = end;
  }
  const std::size_t length = best_end - best;
  if (length > 1) {
    const bool are_words = table.columns[best].sort == Sort::word;
    const bool is_rest =
        best_end == count && (are_words || best == table.first_figures || table.columns[best].sort != Sort::number);
    const bool has_labels = table.columns[best - 1].sort != Sort::number;
    // Empty columns are like any other, and so prove nothing.
    const auto filled = std::ranges::count_if(span_of(best, best_end),
                                              [&](std::size_t index) { return table.columns[index].values > 0; });
    const double likelihood = !is_rest || filled < 3 ? 0.33
                              : are_words            ? 0.62
                              : !has_labels          ? 0.42
                              : length > 3           ? 0.58
                                                     : 0.52;
    runs.push_back({span_of(best, best_end), likelihood, {"name"}});
  }
  std::size_t figures = count;
  while (figures > 1 && table.columns[figures - 1].sort <= Sort::number) --figures;
  if (count - figures > 1) runs.push_back({span_of(figures, count), count - figures > 4 ? 0.41 : 0.34, {"name"}});
  if (const Indexes rest = span_of(1, count); share_of_one_sort(table, rest) == 1)
    runs.push_back({rest, 0.28, {"name"}});
}

// Whether the last level names different measures, such as a quantity and a price, which should not share a column.
bool names_measures(const FramedTable& table, const Indexes& columns) {
  std::map<std::string, std::pair<double, double>> magnitudes;  // Their sum and count.
  for (const std::size_t index : columns) {
    if (table.columns[index].parts.back().empty()) return false;
    auto& [sum, count] = magnitudes[table.columns[index].parts.back()];
    sum += table.columns[index].magnitude;
    ++count;
  }
  const auto [low, high] =
      std::ranges::minmax(magnitudes | std::views::values |
                          std::views::transform([](const auto& pair) { return pair.first / pair.second; }));
  return 2 * magnitudes.size() <= columns.size() && (high - low > 0.5 || share_of_one_sort(table, columns) < 1);
}

void add_tall_header(const FramedTable& table, Runs& runs) {
  ColumnRun run;
  for (std::size_t index = table.label_count; index < table.columns.size(); ++index) {
    const TableColumn& column = table.columns[index];
    const bool is_grouped = std::ranges::count(column.parts, "") + 1 < std::ssize(column.parts);
    if (!column.name.empty() && (is_grouped || column.sort == Sort::number)) run.columns.push_back(index);
  }
  if (run.columns.size() < 2) return;
  std::size_t combinations = 1;
  bool has_period_level = false;
  for (std::size_t level = 0; level < table.levels(); ++level) {
    std::vector<std::string> texts;
    for (const std::size_t index : run.columns) {
      if (!table.columns[index].parts[level].empty()) add_once(texts, table.columns[index].parts[level]);
    }
    combinations *= std::max<std::size_t>(texts.size(), 1);
    run.names.push_back(level_name(texts));
    if (run.names.back() != "period" && run.names.back() != "year") continue;
    has_period_level = true;
    set_periods_apart(table, level, run);
  }
  const bool is_regular = 4 * run.columns.size() >= 3 * combinations;
  const auto names_period = [&](std::size_t index) {
    return std::ranges::any_of(table.columns[index].parts,
                               [](const std::string& part) { return period_of(part) != Period::none; });
  };
  const bool spans_periods =
      has_period_level && 2 * std::ranges::count_if(run.columns, names_period) >= std::ssize(run.columns);
  // Where the first column is one of the group beside it, the rows have no labels to keep.
  const bool has_labels =
      table.columns[0].sort != Sort::number || table.columns[0].parts[0] != table.columns[1].parts[0];
  run.likelihood = spans_periods ? 0.92 : is_regular && has_labels ? 0.8 : 0.45;
  if (run.names.back() == "name" && names_measures(table, run.columns)) {
    runs.push_back(run);
    runs.back().likelihood *= 0.5;
    run.names.back() = Unpivot::kValueLevel;
  }
  runs.push_back(std::move(run));
}

}  // namespace

std::vector<ColumnRun> find_column_runs(const FramedTable& table) {
  Runs runs;
  if (table.levels() > 1) add_tall_header(table, runs);
  if (table.levels() != 1) return runs;
  add_periods(table, runs);
  add_split_names(table, runs);
  add_like_names(table, runs);
  add_like_values(table, runs);
  std::erase_if(runs, [&](const ColumnRun& run) {
    return std::ranges::any_of(run.columns, [&](std::size_t index) { return table.columns[index].name.empty(); });
  });
  return runs;
}

}  // namespace sheaf::proposal
