#include "table/proposal/row_patterns.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "table/layout/sections.h"
#include "table/rules/total_label.h"

namespace sheaf::proposal {
namespace {

constexpr std::size_t kMostLevels = 6;

// From 0, for two values of one field, to 1 for values that have nothing in common.
double unlikeness(const GridCell& one, const GridCell& other) {
  if (one.sort != other.sort) return 1;
  if (one.text == other.text) return 0;
  if (one.sort == Sort::number) {
    const bool same_form =
        one.value.has(Trait::percent) == other.value.has(Trait::percent) && one.value.currency == other.value.currency;
    const bool same_precision = (one.number == std::floor(one.number)) == (other.number == std::floor(other.number));
    const double apart =
        one.number == 0 || other.number == 0 ? 0.5 : std::abs(magnitude_of(one.number) - magnitude_of(other.number));
    return std::min(1.0, std::min(apart, 2.0) * 0.35 + (same_precision ? 0 : 0.2) + (same_form ? 0 : 0.6));
  }
  if (one.sort != Sort::word) return 0.05;
  const auto digit_share = [](const std::string& text) {
    return static_cast<double>(std::ranges::count_if(text, is_digit)) / static_cast<double>(text.size());
  };
  const double lengths =
      std::abs(std::log2(static_cast<double>(one.text.size()) / static_cast<double>(other.text.size())));
  const bool shares_an_end = one.text.substr(0, 3) == other.text.substr(0, 3) ||
                             (one.text.size() > 2 && other.text.ends_with(one.text.substr(one.text.size() - 2)));
  return std::min(1.0, (shares_an_end ? 0.05 : 0.25) + 0.2 * std::min(lengths, 2.0) +
                           0.6 * std::abs(digit_share(one.text) - digit_share(other.text)));
}

struct Mean {
  double sum = 0;
  double count = 0;
  double other_sorts = 0;

  void add(const GridCell& one, const GridCell& other) {
    if (one.sort <= Sort::mark || other.sort <= Sort::mark) return;
    sum += unlikeness(one, other);
    other_sorts += one.sort != other.sort ? 1 : 0;
    ++count;
  }
  double value() const { return count == 0 ? 0 : sum / count; }
};

bool is_total_row(const FramedTable& table, std::size_t row) {
  return total_label(table.grid.first_cell(row).text) >= TotalLabel::within;
}

}  // namespace

Headings find_headings(const FramedTable& table) {
  const Grid& grid = table.grid;
  if (table.data_rows.empty() || table.columns.size() < 2) return {};
  const std::size_t first_value = table.columns[std::min(table.label_count, table.columns.size() - 1)].index;
  std::set<std::pair<std::size_t, std::uint32_t>> heading_looks;
  std::set<std::uint32_t> indents;
  std::size_t headings = 0, set_off = 0, leading = 0, banners = 0, data_before = 0;
  for (std::size_t row = table.frame.body; row <= table.data_rows.back(); ++row) {
    const std::size_t column = grid.first_column(row);
    const GridCell& label = grid.at(row, column);
    const bool is_label = column < first_value;
    const std::uint32_t indent = indent_of(grid.row(row), *label.cell);
    if (is_label && label.sort == Sort::word) indents.insert(indent);
    if (grid.filled(row) > 1) {
      data_before += headings == 0 && !is_total_row(table, row) ? 1 : 0;
    } else if (is_label && label.sort != Sort::mark) {
      ++headings;
      leading += row < table.data_rows[0] ? 1 : 0;
      set_off += label.cell->bold || grid.follows_gap(row) || label.text.ends_with(':') ? 1 : 0;
      heading_looks.emplace(column, indent * 2 + (label.cell->bold ? 1 : 0));
    } else if (!is_label) {
      const CellRange area = grid.area_of(row, column);
      banners += area.last_column > area.first_column || (table.has_figures() && label.sort == Sort::word) ? 1 : 0;
    }
  }
  if (indents.size() > 1 || heading_looks.size() > 1 || banners > 0) {
    return {kMostLevels, headings > 0 || banners > 0 || table.has_figures() ? 0.72 : 0.4};
  }
  if (headings == 0) return {};
  // One heading far down, such as "Of which:", leaves most rows under none.
  const bool covers_rows = headings > 1 || 2 * data_before < table.data_rows.size();
  const bool is_sure =
      (data_before == 0 || (2 * set_off > headings && covers_rows)) && headings <= 2 * table.data_rows.size();
  return {std::clamp<std::size_t>(leading, 1, kMostLevels), is_sure ? 0.72 : headings > 1 ? 0.46 : 0.3};
}

Gaps find_gaps(const FramedTable& table) {
  constexpr std::size_t kMostColumns = 5;
  const std::vector<std::size_t>& rows = table.data_rows;
  Gaps gaps;
  for (std::size_t column = 0; column + 1 < table.columns.size() && column < kMostColumns && rows.size() > 1;
       ++column) {
    if (table.columns[column].values == 0) continue;
    std::size_t blanks = 0;
    bool is_nested = static_cast<bool>(table.at(rows[0], column));
    for (const std::size_t row : rows) {
      if (table.at(row, column) || is_total_row(table, row)) continue;
      ++blanks;
      is_nested = is_nested && (gaps.columns.empty() || !table.at(row, gaps.columns.back()));
    }
    // A last row without a label is more likely a total.
    if (blanks == 1 && !table.at(rows.back(), column) && rows.size() > 3) blanks = 0;
    if (blanks == 0 && gaps.columns.empty()) continue;
    if (blanks == 0 || !is_nested) break;
    if (gaps.columns.empty()) {
      const bool is_first = std::ranges::all_of(std::span(table.columns).first(column),
                                                [](const TableColumn& before) { return before.values == 0; });
      const bool are_many = 6 * blanks >= rows.size();
      if (!is_first && table.columns[column].sort == Sort::number) break;
      gaps.likelihood = is_first ? (are_many ? 0.7 : 0.48) : (are_many ? 0.32 : 0.1);
    } else if (table.columns[column].sort == Sort::number && column >= table.label_count &&
               table.columns[column].values != table.columns[gaps.columns.back()].values) {
      break;
    }
    gaps.columns.push_back(column);
  }
  return gaps;
}

double likelihood_of_transpose(const FramedTable& table) {
  constexpr std::size_t kMostFields = 400;
  const std::vector<std::size_t>& rows = table.data_rows;
  const std::size_t width = table.columns.size();
  if (rows.empty() || rows.size() > kMostFields || width < 2 || table.columns[0].sort != Sort::word) return 0;
  std::set<std::string> names;
  for (const std::size_t row : rows) names.insert(table.at(row, 0).text);
  if (4 * names.size() < 3 * rows.size()) return 0;

  Mean across;
  Mean down;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    for (std::size_t column = 1; column < std::min<std::size_t>(width, 200); ++column) {
      // Neighbours in a sorted table are alike by its order, so one cell further off is compared too.
      for (const std::size_t step : {std::size_t{1}, (width - 1) / 2}) {
        if (step > 0 && width > 2)
          across.add(table.at(rows[index], column), table.at(rows[index], 1 + (column - 1 + step) % (width - 1)));
      }
      for (const std::size_t step : {std::size_t{1}, rows.size() / 2}) {
        if (step > 0 && rows.size() > 1)
          down.add(table.at(rows[index], column), table.at(rows[(index + step) % rows.size()], column));
      }
    }
  }
  const double mixed =
      down.count == 0 ? 0 : down.other_sorts / down.count - (across.count == 0 ? 0 : across.other_sorts / across.count);
  if (mixed > 0.1) return width > 2 ? 0.93 : 0.6;
  const double lead = down.value() - across.value();
  if (width == 2) return 0.1;
  // Few fields of many records lie on their side more often than the reverse.
  const double shape =
      std::clamp(std::log2(static_cast<double>(width) / static_cast<double>(rows.size() + 1)), -3.0, 2.0);
  return std::clamp(0.38 + 1.3 * lead + 0.05 * shape, 0.05, 0.86);
}

}  // namespace sheaf::proposal
