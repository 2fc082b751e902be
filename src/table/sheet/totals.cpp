#include "table/sheet/totals.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "table/layout/report_totals.h"
#include "table/sheet/row_checks.h"
#include "table/totals/proof.h"

namespace sheaf {
namespace {

// Rows are judged by all their cells, also those that `columns` leaves out.
class TotalsAudit {
 public:
  TotalsAudit(Header header, const Plans& plans, std::span<const CellRange> declared, const SheetRules& rules,
              const CellRange& window)
      : header_(std::move(header)),
        plans_(plans),
        declared_(declared),
        rules_(rules),
        checks_(header_, rules, window, {}) {
    const auto proving =
        std::ranges::find_if(plans, [](const ColumnPlan& plan) { return plan.conventions.decimal_separator != 0; });
    if (proving != plans.end()) other_plan_.conventions.decimal_separator = proving->conventions.decimal_separator;
  }

  void add(Rows rows) {
    checks_.apply(rows);
    for (const RowView& row : rows.rows) proof_.add(line_of(row));
  }

  Totals finish(const SheetNotes& notes) {
    const Rows rest = checks_.finish(notes);
    for (const RowView& row : rest.rows) proof_.add(line_of(row));
    const std::vector<Total> totals = proof_.finish();
    if (totals.empty()) return {};
    if (rules_.settings.totals_row == TotalsRule::warn) return {{}, {warning(totals)}};
    Totals result;
    RowTally dropped;
    for (const Total& total : totals) {
      if (total.verdict != Total::Verdict::proved) continue;
      result.rows_to_drop.push_back(total.number);
      dropped.note(total.number);
    }
    for (const auto verdict : {Total::Verdict::wrong, Total::Verdict::unproved}) {
      const auto first = std::ranges::find(totals, verdict, &Total::verdict);
      if (first != totals.end())
        result.findings.push_back(doubt(*first, std::ranges::count(totals, verdict, &Total::verdict)));
    }
    if (dropped) {
      result.findings.push_back(
          make_notice("totals_dropped", fmt::format("left out the totals in {}.", dropped.describe()),
                      "If they are data, set totals_row: keep.", header_.start_of(dropped), dropped.count));
    }
    return result;
  }

 private:
  // A column that stays text because 1,234 can be read two ways has totals all the same. They nearly always are groups.
  Value value_of(const Cell& cell, const ColumnPlan& plan) const {
    const Value value = settled_value(cell, plan, rules_);
    if (!is_two_way_number(value.shape)) return value;
    ColumnPlan grouped;
    grouped.conventions.decimal_separator = separator_if_grouped(value.shape);
    return settled_value(cell, grouped, rules_);
  }

  FigureLine line_of(const RowView& row) {
    FigureLine line{.number = row.number, .after_gap = row.gap_after(std::exchange(previous_row_, row.number)) > 0};
    line.figures.reserve(row.cells.size());
    std::size_t before_name = 0;
    for (const Cell& cell : row.cells) {
      const std::int32_t slot = header_.layout.slot(cell.column);
      const Value value = value_of(cell, slot >= 0 ? plans_[slot] : other_plan_);
      if (const auto figure = figure_of(cell, value)) {
        line.figures.push_back(*figure);
        continue;
      }
      if (family_of(value.shape) == Family::none || (value.shape == Shape::word && is_placeholder(cell.text())))
        continue;
      ++line.texts;
      if (value.shape != Shape::word) continue;
      const TotalLabel label = total_label(cell.text());
      if (label <= line.label && !line.name.empty()) continue;
      if (line.name.empty() || label >= TotalLabel::result) before_name = line.figures.size();
      line.label = label;
      if (cell.size <= 400) line.name = trim(cell.text());
    }
    // Numbers before the name are keys, such as an account's: a total may have its own.
    if (before_name < line.figures.size()) {
      line.figures.erase(line.figures.begin(), line.figures.begin() + static_cast<std::ptrdiff_t>(before_name));
    }
    has_hidden_rows_ |= row.hidden;
    // SUBTOTAL passes over the rows that a filter hides.
    if (row.formula == RowFormula::sum) line.label = has_hidden_rows_ ? TotalLabel::declared : TotalLabel::certain;
    if (row.formula == RowFormula::other || std::ranges::contains(declared_, row.number, &CellRange::first_row)) {
      line.label = TotalLabel::declared;
    }
    return line;
  }

  Finding warning(const std::vector<Total>& totals) const {
    RowTally rows;
    for (const Total& total : totals) rows.note(total.number);
    return totals_warning(fmt::format("{} {}, and would be counted twice with the other rows.", rows.describe(),
                                      rows.count == 1 ? "looks like a total" : "look like totals"),
                          header_.start_of(rows), rows.count);
  }

  Finding doubt(const Total& total, std::int64_t count) const {
    const std::int32_t slot = header_.layout.slot(total.place);
    const auto named = std::ranges::find(header_.names, total.place, &HeaderName::position);
    const std::string column = slot >= 0 ? header_.layout.columns[slot].name : "";
    const std::string shown = named != header_.names.end() ? in_quotes(named->text) : column_letters(total.place);
    const std::string row =
        fmt::format("row {}{}", total.number, total.name.empty() ? "" : " (" + in_quotes(total.name) + ")");
    const std::string others =
        count > 1 ? fmt::format(" The same goes for {} further down.", count_of(count - 1, "row")) : "";
    const bool wrong = total.verdict == Total::Verdict::wrong;
    const char* const code = wrong ? "totals_disagree" : "totals_in_doubt";
    Finding finding = make_error(
        code,
        wrong
            ? fmt::format("{} is a total and gives {:.13g} for column {}, but its rows add up to {:.13g}.{}", row,
                          total.stated, shown, total.sum, others)
            : fmt::format("{} looks like a sum or difference of other rows, but none gives its {:.13g} in column {}.{}",
                          row, total.stated, shown, others),
        fmt::format("Check that no row is missing and that the formula takes them all. To leave the row out unchecked, "
                    "list its label in skip_labels. If it is data, add {} to accept_findings.",
                    code),
        {.cell = cell_name(total.number, total.place), .column = column}, count);
    finding.fixes = total_fixes(total, code);
    return finding;
  }

  const Header header_;
  const Plans& plans_;
  std::span<const CellRange> declared_;
  const SheetRules& rules_;
  ColumnPlan other_plan_;
  RowChecks checks_;
  TotalsProof proof_;
  std::uint32_t previous_row_ = 0;
  bool has_hidden_rows_ = false;
};

}  // namespace

Totals audit_totals(SheetRows sheet, const TitleColumns& titles, const Plans& plans,
                    std::span<const CellRange> declared, const SheetRules& rules) {
  // A sum takes in hidden rows too.
  sheet.show_hidden_rows();
  std::optional<TotalsAudit> audit;
  const SheetNotes notes = read_table_rows(
      sheet, rules,
      [&](Header found) {
        Header header = titles.added_to(std::move(found), rules.settings);
        // The columns differ only if the file has changed since it was last read, which the caller finds out.
        if (header.layout.columns.size() != plans.size()) return;
        audit.emplace(std::move(header), plans, declared, rules, sheet.window());
      },
      [&](Rows rows) {
        if (audit) audit->add(std::move(rows));
      });
  return audit ? audit->finish(notes) : Totals();
}

}  // namespace sheaf
