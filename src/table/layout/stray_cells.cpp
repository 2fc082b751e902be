#include "table/layout/stray_cells.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "table/doubts.h"
#include "table/value_text.h"

namespace sheaf {

void StrayCells::Count::note(const std::function<std::string()>& name) {
  if (cells++ < 5) names.push_back(name());
}

StrayCells::StrayCells(const ReportColumns& columns, const FigureReader& figures, const Orientation& orientation,
                       const SheetSettings& settings)
    : columns_(columns), figures_(figures), orientation_(orientation), settings_(settings) {
  for (const ReportColumn* column : columns.used_as(ColumnUse::skipped)) {
    skipped_.note([&] { return orientation_.column_name(column->position); });
  }
}

void StrayCells::add(const ReportRow& row) {
  const std::uint32_t number = row.view.number;
  const auto row_name = [&] { return orientation_.row_name(number); };
  if (row.kind == ReportRow::Kind::skipped) return skipped_.note(row_name);
  if (row.kind == ReportRow::Kind::header) return;
  check_unnamed(row.view);
  if (row.after_gap && !gap_start_) gap_start_.emplace(first_filled(row.view), number);
  if (row.kind != ReportRow::Kind::data) {
    if (row.labels != 1) notes_row_ = 0;
    if (row.labels == 1 && row.after_gap && notes_row_ == 0 && has_data_) notes_row_ = number;
    if (has_data_ && row.label != nullptr && notes_labels().match(*row.label))
      notes_heading_.emplace(*row.label, number);
    if (settings_.layout.unpivot && settings_.layout.sections.empty()) without_values_.note(row_name);
    return;
  }
  if (notes_heading_ && !past_end_) {
    past_end_ = ends_here("note_under_table", fmt::format("{} has figures, but stands among the notes.", row_name()),
                          *notes_heading_);
  }
  if (gap_start_ && has_data_ && !past_end_ && starts_table(row)) {
    past_end_ =
        ends_here("second_table", fmt::format("{} looks like the header of another table.", row_name()), *gap_start_);
  }
  has_data_ = true;
  notes_row_ = 0;
  gap_start_.reset();
}

void StrayCells::check_unnamed(const RowView& row) {
  if (!settings_.columns.empty()) return;
  for (const Cell& cell : row.cells) {
    if (columns_.use(cell.column) != ColumnUse::unnamed || is_blank(cell)) continue;
    if (!unnamed_) {
      unnamed_ = make_error("missing_name",
                            fmt::format("{} has no name in the header, but holds {}.",
                                        orientation_.column_name(cell.column), in_quotes(cell_text(cell))),
                            "Give it a name or clear it, or leave it out with range.",
                            {.cell = orientation_.cell(row.number, cell.column)});
    }
    ++unnamed_->count;
  }
}

// Names or dates, where the rows above have figures.
bool StrayCells::starts_table(const ReportRow& row) const {
  int names = 0;
  for (const Cell& cell : row.view.cells) {
    if (columns_.use(cell.column) != ColumnUse::value) continue;
    if (figures_.figure(cell)) return false;
    names += figures_.is_word(cell) || family_of(figures_.value(cell).shape) == Family::date ? 1 : 0;
  }
  return columns_.has_figures() && names > 1;
}

Finding StrayCells::ends_here(const char* code, const std::string& message, const HeldCell& start) const {
  const std::string label = tidy_label(cell_text(start.cell));
  Finding finding = make_error(code, message, "End the table before it, with stop_at or range.",
                               {.cell = orientation_.cell(start.row, start.cell.column)})
                        .with_fix(fmt::format("End the table at {}", in_quotes(label)), {{"stop_at", label}});
  finding.fixes.push_back(accepting("Read it as part of the table", code));
  return finding;
}

Findings StrayCells::finish() {
  Findings findings;
  if (past_end_) findings.push_back(std::move(*past_end_));
  if (unnamed_) findings.push_back(std::move(*unnamed_));
  const auto tell = [&](const Count& count, const char* why, const char* remedy) {
    if (count.cells == 0) return;
    findings.push_back(make_notice("left_out_by_layout",
                                   fmt::format("left out {}, {}.", list_some(count.names, 5, count.cells), why), remedy,
                                   {}, count.cells));
  };
  tell(skipped_, "as the layout says", "Nothing needs doing.");
  tell(without_values_, "where there are no values", "To keep headings as a column, set sections.");
  if (notes_row_ != 0 && without_values_.cells == 0) {
    tell({1, {"the notes from " + orientation_.row_name(notes_row_)}}, "under the table", "Nothing needs doing.");
  }
  return findings;
}

}  // namespace sheaf
