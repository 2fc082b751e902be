#include "table/layout/column_totals.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "table/totals/agreement.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

// A set of header levels, as bits.
using LevelSet = std::uint32_t;

// "YTD Actual" adds up the columns that also say "Actual". So columns are tried in groups that agree in some levels:
// in all but one, in the lower ones, and in none. They always agree in the level that names the value columns.
std::vector<LevelSet> groupings(std::size_t levels, LevelSet value_level) {
  const LevelSet all = (1U << std::min<std::size_t>(levels, 16)) - 1;
  std::vector<LevelSet> found;
  const auto add = [&](LevelSet set) {
    if ((set | value_level) != all && !std::ranges::contains(found, set | value_level))
      found.push_back(set | value_level);
  };
  for (LevelSet level = 1; level <= all; level *= 2) add(all & ~level);
  for (LevelSet level = 1; level <= all; level *= 2) add(all & ~(2 * level - 1));
  return found;
}

class ColumnProof {
 public:
  ColumnProof(const ReportColumns& columns, std::span<const FigureLine> rows, std::span<const RowView> first_rows,
              const SheetSettings& settings)
      : columns_(columns.used_as(ColumnUse::value)),
        rows_(rows),
        only_listed_(!settings.layout.unpivot || settings.totals_row == TotalsRule::keep),
        lines_(columns.width()) {
    if (const auto& unpivot = settings.layout.unpivot) {
      const auto level = std::ranges::find(unpivot->names, Unpivot::kValueLevel);
      if (level != unpivot->names.end())
        value_level_ = 1U << std::min<std::ptrdiff_t>(level - unpivot->names.begin(), 31);
    }
    const Labels listed(settings.layout.total_labels);
    for (const ReportColumn* column : columns_) {
      levels_ = std::max(levels_, column->parts.size());
      lines_[column->position] = {
          .number = column->position + 1, .label = label_of(*column, listed), .name = column->name, .texts = 1};
    }
    for (std::uint32_t index = 0; index < rows.size(); ++index) {
      for (const Figure& figure : rows[index].figures) {
        lines_[figure.place].figures.push_back({index, figure.value, figure.unit});
      }
    }
    note_formulas(first_rows);
  }

  std::vector<Total> run() {
    if (only_listed_ && !std::ranges::contains(lines_, TotalLabel::listed, &FigureLine::label)) return {};
    for (const LevelSet same : groupings(levels_, value_level_)) {
      std::map<std::string, std::vector<std::uint32_t>> groups;
      for (const ReportColumn* column : columns_) groups[key_of(*column, same)].push_back(column->position);
      for (const auto& [key, positions] : groups) prove(positions);
    }
    std::vector<Total> totals;
    for (const ReportColumn* column : columns_) {
      if (auto total = verdict_on(column->position)) totals.push_back(std::move(*total));
    }
    return totals;
  }

 private:
  TotalLabel label_of(const ReportColumn& column, const Labels& listed) const {
    if (is_named(column, listed)) return TotalLabel::listed;
    TotalLabel label = TotalLabel::none;
    for (std::size_t level = 0; level < column.parts.size(); ++level) {
      const auto& part = column.parts[level];
      if (!part || part->cell.kind != CellKind::text || value_level_ == 1ULL << level % 64) continue;
      label = std::max(label, total_label(part->cell.text()));
    }
    return label;
  }

  // A SUM in a row that is itself no total can only add up other columns.
  void note_formulas(std::span<const RowView> rows) {
    for (const RowView& row : rows) {
      if (row.formula != RowFormula::none) continue;
      for (const Cell& cell : row.cells) {
        if (!cell.sum || cell.column >= lines_.size()) continue;
        lines_[cell.column].label = std::max(lines_[cell.column].label, TotalLabel::hint);
      }
    }
  }

  static std::string key_of(const ReportColumn& column, LevelSet levels) {
    std::string key;
    for (std::size_t level = 0; level < std::min<std::size_t>(column.parts.size(), 32); ++level) {
      if ((levels >> level & 1) != 0 && column.parts[level]) key += fold_case(cell_text(column.parts[level]->cell));
      key += '\n';
    }
    return key;
  }

  void prove(const std::vector<std::uint32_t>& positions) {
    if (positions.size() < 2) return;
    TotalsProof proof(true);
    for (const std::uint32_t position : positions) {
      // A month that is still empty is no heading.
      if (!lines_[position].figures.empty()) proof.add(lines_[position]);
    }
    for (Total& total : proof.finish()) {
      const std::uint32_t position = --total.number;
      for (Term& term : total.terms) --term.number;
      if (total.verdict == Total::Verdict::proved && !add_empty_columns(total, positions)) continue;
      const auto [known, is_new] = found_.try_emplace(position, total);
      if (!is_new && total.verdict < known->second.verdict) known->second = std::move(total);
    }
  }

  // Those among the terms, or between them and the total, may hold figures further down. False if it is no total.
  bool add_empty_columns(Total& total, const std::vector<std::uint32_t>& positions) const {
    // Without a label, a column that is the sum of two others is as likely a figure in its own right.
    if (lines_[total.number].label < TotalLabel::hint && total.terms.size() < 3) return false;
    if (total.terms.empty()) return true;
    const auto is_empty = [&](std::uint32_t position) { return lines_[position].figures.empty(); };
    const auto [low, high] = std::ranges::minmax(total.terms, {}, &Term::number);
    auto first = std::ranges::lower_bound(positions, std::min(low.number, total.number));
    auto end = std::ranges::upper_bound(positions, std::max(high.number, total.number));
    while (low.number < total.number && first != positions.begin() && is_empty(first[-1])) --first;
    while (high.number > total.number && end != positions.end() && is_empty(*end)) ++end;
    const bool of_totals =
        std::ranges::any_of(total.terms, [&](const Term& term) { return found_.contains(term.number); });
    for (const std::uint32_t position : std::span(first, end)) {
      if (!of_totals && is_empty(position) && lines_[position].label < TotalLabel::result)
        total.terms.push_back({position});
    }
    return true;
  }

  std::optional<Total> verdict_on(std::uint32_t position) const {
    const FigureLine& line = lines_[position];
    if (only_listed_ && line.label != TotalLabel::listed) return std::nullopt;
    Total total{.number = position};
    if (const auto found = found_.find(position); found != found_.end()) {
      total = found->second;
    } else if (line.label < TotalLabel::whole || (columns_.size() == 1 && line.label != TotalLabel::listed)) {
      return std::nullopt;
    } else if (!line.figures.empty()) {
      total.verdict = Total::Verdict::unproved;
      total.place = line.figures[0].place;
      total.stated = line.figures[0].value;
    }
    if (total.verdict != Total::Verdict::proved) total.place = rows_[total.place].number;
    total.name = line.name;
    return total;
  }

  std::vector<const ReportColumn*> columns_;
  std::span<const FigureLine> rows_;
  bool only_listed_;
  std::vector<FigureLine> lines_;  // By position. A line's number is one more, and a figure's place indexes `rows_`.
  std::size_t levels_ = 1;
  LevelSet value_level_ = 0;
  std::map<std::uint32_t, Total> found_;
};

}  // namespace

ColumnTotals::ColumnTotals(const ReportColumns& columns, std::span<const FigureLine> lines,
                           std::span<const RowView> first_rows, const SheetSettings& settings)
    : totals_(ColumnProof(columns, lines, first_rows, settings).run()), figures_(columns.width()) {}

void ColumnTotals::check(const FigureLine& row) {
  if (totals_.empty()) return;
  for (const Figure& figure : row.figures) figures_[figure.place] = figure;
  for (Total& total : totals_) {
    if (total.verdict == Total::Verdict::proved && !total.terms.empty()) check_total(total, row.number);
  }
  for (const Figure& figure : row.figures) figures_[figure.place].reset();
}

void ColumnTotals::check_total(Total& total, std::uint32_t row) const {
  const std::optional<Figure>& stated = figures_[total.number];
  if (!stated) return;
  Amount amount;
  PlaceFacts facts;
  facts.note(*stated);
  for (const auto& [position, sign] : total.terms) {
    if (!figures_[position]) continue;
    amount.add(sign * figures_[position]->value);
    facts.note(*figures_[position]);
  }
  if (std::abs(amount.sum - stated->value) <= rounding_allowance(*stated, amount, facts)) return;
  // The year's headcount or margin lies among the months'. Amounts of both signs can do so too, and must add up.
  const bool lies_among = amount.figures > 1 && stated->value >= amount.low && stated->value <= amount.high;
  if (lies_among && (amount.has_one_sign() || std::max(-amount.low, amount.high) < 10)) return;
  total.verdict = Total::Verdict::wrong;
  total.place = row;
  total.stated = stated->value;
  total.sum = amount.sum;
}

std::vector<Total> ColumnTotals::finish() { return std::move(totals_); }

}  // namespace sheaf
