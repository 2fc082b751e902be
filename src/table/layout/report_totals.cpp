#include "table/layout/report_totals.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "table/doubts.h"
#include "table/layout/column_totals.h"
#include "table/layout/sections.h"

namespace sheaf {
namespace {

bool is_among_rows(const ReportRow& row) {
  return row.kind != ReportRow::Kind::skipped && row.kind != ReportRow::Kind::header;
}

IndentTotals::Found find_indent_totals(const ReportRows& rows, std::uint32_t width) {
  IndentTotals totals(width);
  rows.read([&](const ReportRow& row, const Rows&) {
    if (!is_among_rows(row) || row.label == nullptr) return;
    const bool is_banner = row.kind == ReportRow::Kind::banner;
    totals.add(rows.line_of(row), is_banner ? 0 : (row.label->column + 1ULL) << 32 | indent_of(row.view, *row.label));
  });
  return totals.finish();
}

std::vector<FigureLine> first_lines(const ReportRows& rows, const ReportTop& top) {
  constexpr std::size_t kMostLines = 48;
  std::vector<FigureLine> lines;
  for (const RowView& view : top.rows.rows) {
    FigureLine line = rows.line_of(rows.classify(view));
    if (!line.figures.empty()) lines.push_back(std::move(line));
    if (lines.size() == kMostLines) break;
  }
  return lines;
}

// Gives the proof of labelled totals the rows that the indents have not accounted for.
class RowProof {
 public:
  explicit RowProof(IndentTotals::Found by_indent) : by_indent_(std::move(by_indent)), details_(by_indent_.details) {}

  void add(FigureLine line) {
    for (; !details_.empty() && details_[0].first <= line.number; details_ = details_.subspan(1)) {
      details_end_ = std::max(details_end_, details_[0].last);
    }
    if (line.label == TotalLabel::listed) listed_.push_back(line.number);
    if (line.number <= details_end_ && line.label < TotalLabel::within) return;
    if (std::ranges::binary_search(by_indent_.proved, line.number, {}, &RowTotal::row)) line.figures.clear();
    ++lines_;
    proof_.add(std::move(line));
  }

  void finish(bool only_listed, std::vector<RowTotal>& proved, std::vector<Total>& amiss) {
    const std::vector<Total> totals = proof_.finish();
    proved = std::move(by_indent_.proved);
    amiss = std::move(by_indent_.wrong);
    for (const Total& total : totals) {
      if (total.verdict != Total::Verdict::proved) {
        amiss.push_back(total);
        continue;
      }
      const bool is_above = !total.terms.empty() && total.terms[0].number > total.number;
      proved.push_back({total.number, is_above, is_above && lines_ < kLinesWithTerms ? last_row_of(total, totals) : 0});
    }
    if (only_listed) {
      std::erase_if(proved, [&](const RowTotal& total) { return !std::ranges::binary_search(listed_, total.row); });
      std::erase_if(amiss, [&](const Total& total) { return !std::ranges::binary_search(listed_, total.number); });
    }
    std::ranges::sort(proved, {}, &RowTotal::row);
  }

 private:
  // Beyond this, the proof joins rows into runs, and a term no longer shows where its rows end.
  static constexpr std::size_t kLinesWithTerms = 2000;

  static std::uint32_t last_row_of(const Total& total, std::span<const Total> totals) {
    std::uint32_t last = total.number;
    for (const Term& term : total.terms) last = std::max(last, term.number);
    const auto inner = std::ranges::equal_range(totals, last, {}, &Total::number);
    return last == total.number || inner.empty() ? last : last_row_of(inner.front(), totals);
  }

  IndentTotals::Found by_indent_;
  std::span<const RowRange> details_;
  std::uint32_t details_end_ = 0;
  std::vector<std::uint32_t> listed_;
  std::size_t lines_ = 0;
  TotalsProof proof_{true};
};

// `total.number` is a row and its place a column, or with `of_column` the other way round.
Finding total_doubt(const Total& total, bool of_column, std::int64_t count, const Orientation& orientation) {
  const std::uint32_t row = of_column ? total.place : total.number;
  const std::uint32_t column = of_column ? total.number : total.place;
  std::string line = of_column ? orientation.column_name(column) : orientation.row_name(row);
  if (!total.name.empty()) line += fmt::format(" ({})", in_quotes(total.name));
  const char* others = of_column == (orientation.transposed_from == 0) ? "columns" : "rows";
  const bool wrong = total.verdict == Total::Verdict::wrong;
  const char* code = wrong ? "totals_disagree" : "totals_in_doubt";
  Finding finding = make_error(
      code,
      wrong ? fmt::format("{} is a total and gives {:.13g}, but its {} add up to {:.13g}.", line, total.stated, others,
                          total.sum)
            : fmt::format("{} should be a sum or difference of other {}, but none gives its {:.13g}.", line, others,
                          total.stated),
      "Check that nothing is missing, and that the formula takes it all. To leave the total out unchecked, list its "
      "label in skip_labels. If totals are data here, set totals_row to keep.",
      {.cell = orientation.cell(row, column)}, count);
  finding.fixes = total_fixes(total, code);
  return finding;
}

// One wrong total leaves those that build on it unproved, so only the first is named.
const Total* first_amiss(const std::vector<Total>& amiss) {
  if (amiss.empty()) return nullptr;
  return &*std::ranges::min_element(amiss, {},
                                    [](const Total& total) { return std::pair(total.verdict, total.number); });
}

void tell_of_totals(ReportTotals& totals, const Orientation& orientation, bool stay) {
  constexpr std::size_t kShown = 6;
  std::vector<std::string> names;
  for (const std::uint32_t column : totals.columns | std::views::take(kShown))
    names.push_back(orientation.column_name(column));
  for (const RowTotal& total : totals.rows | std::views::take(kShown)) names.push_back(orientation.row_name(total.row));
  if (names.empty()) return;
  const std::int64_t count = std::ssize(totals.rows) + std::ssize(totals.columns);
  const std::string listed = list_some(names, kShown, count);
  if (!stay) {
    totals.findings.push_back(make_notice("totals_dropped",
                                          fmt::format("checked and left out the totals in {}.", listed),
                                          "If they are data, set totals_row: keep.", {}, count));
    return;
  }
  totals.findings.push_back(totals_warning(
      fmt::format("the totals in {} would be counted twice with the other figures.", listed), {}, count));
  totals.rows.clear();
  totals.columns.clear();
}

}  // namespace

Fixes total_fixes(const Total& total, std::string_view code) {
  const Fix keep = accepting("Keep it as data", code);
  if (total.name.empty() || total.name.contains('*')) return {keep};
  const Fix skip{fmt::format("Leave {} out unchecked", in_quotes(total.name)),
                 {{"skip_labels", Json::array({total.name})}}};
  return {skip, keep};
}

Finding totals_warning(std::string message, Place place, std::int64_t count) {
  return make_warning("totals_row", std::move(message),
                      "Set totals_row: drop to leave totals out, or totals_row: keep if they are data.",
                      std::move(place), count)
      .with_fix("Leave the totals out", {{"totals_row", "drop"}})
      .with_fix("Keep them as data", {{"totals_row", "keep"}});
}

const RowTotal* ReportTotals::at_row(std::uint32_t row) const {
  const auto found = std::ranges::lower_bound(rows, row, {}, &RowTotal::row);
  return found != rows.end() && found->row == row ? &*found : nullptr;
}

ReportTotals check_totals(const ReportRows& rows, const ReportTop& top, const ReportColumns& columns,
                          const Orientation& orientation, const SheetSettings& settings,
                          const std::function<void(const ReportRow&)>& also) {
  const bool has_listed = !settings.layout.total_labels.empty();
  const bool only_listed = settings.totals_row == TotalsRule::keep;
  if (only_listed && !has_listed) {
    rows.read([&](const ReportRow& row, const Rows&) { also(row); });
    return {};
  }
  RowProof row_proof(settings.layout.sections.empty() ? IndentTotals::Found()
                                                      : find_indent_totals(rows, columns.width()));
  ColumnTotals column_totals(columns, first_lines(rows, top), top.rows.rows, settings);
  rows.read([&](const ReportRow& row, const Rows&) {
    also(row);
    if (!is_among_rows(row)) return;
    FigureLine line = rows.line_of(row);
    column_totals.check(line);
    row_proof.add(std::move(line));
  });

  ReportTotals totals;
  std::vector<Total> rows_amiss;
  std::vector<Total> columns_amiss;
  row_proof.finish(only_listed, totals.rows, rows_amiss);
  for (Total& total : column_totals.finish()) {
    if (total.verdict == Total::Verdict::proved) {
      totals.columns.push_back(total.number);
    } else {
      columns_amiss.push_back(std::move(total));
    }
  }
  const Total* row = first_amiss(rows_amiss);
  const Total* column = first_amiss(columns_amiss);
  // One wrong total spoils the total that runs across it, and only the cause is named.
  if (row != nullptr && column != nullptr) {
    if (row->number == column->place) {
      column = nullptr;
    } else if (row->place == column->number) {
      row = nullptr;
    }
  }
  if (row != nullptr) totals.findings.push_back(total_doubt(*row, false, std::ssize(rows_amiss), orientation));
  if (column != nullptr) {
    totals.findings.push_back(total_doubt(*column, true, std::ssize(columns_amiss), orientation));
  }
  tell_of_totals(totals, orientation, settings.totals_row == TotalsRule::warn && !has_listed);
  return totals;
}

}  // namespace sheaf
