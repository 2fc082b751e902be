#include "table/sheet/table_foot.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "table/doubts.h"
#include "table/layout/labels.h"
#include "table/rules/total_label.h"
#include "table/sheet/wording.h"

namespace sheaf {
namespace {

constexpr std::size_t kMostFootRows = 200;

}  // namespace

TableFoot::TableFoot(const Header& header, FirstRows& first_rows) : header_(header), first_rows_(first_rows) {}

bool TableFoot::may_be_note(const RowView& row) const {
  const Cell& first = first_filled(row);
  if (is_rule(row)) return true;
  if (!first_rows_.is_word(first)) return false;
  const std::size_t values = count_filled(row);
  if (values == 1) return header_.names.size() > 1 || is_marked_note(first.text());
  const bool incomplete = values < header_.names.size() || row.fields != header_.fields;
  const bool key = trim(first.text()).ends_with(':') && total_label(first.text()) == TotalLabel::none;
  if (is_marked_note(first.text())) return incomplete || (key && values == 2);
  // A sentence that nobody put in quotes falls apart at its commas.
  const bool prose = row.fields != header_.fields && is_sentence(first.text()) &&
                     std::ranges::all_of(row.cells, [&](const Cell& cell) { return first_rows_.is_word(cell); });
  return prose || (key && incomplete);
}

void TableFoot::hold_back(Rows& rows) {
  std::size_t first = rows.rows.size();
  while (first > 0 && rows.rows.size() - first < kMostFootRows && may_be_note(rows.rows[first - 1])) --first;
  const auto foot = rows.rows.begin() + static_cast<std::ptrdiff_t>(first);
  const auto hold = [&](Rows& into) {
    into.rows.insert(into.rows.end(), foot, rows.rows.end());
    if (foot != rows.rows.end()) into.owners.insert(into.owners.end(), rows.owners.begin(), rows.owners.end());
    rows.rows.erase(foot, rows.rows.end());
  };
  if (first == 0 && held_.rows.size() < kMostFootRows && held_.owners.size() < 8) return hold(held_);
  Rows earlier = std::exchange(held_, {});
  hold(held_);
  rows.rows.insert(rows.rows.begin(), earlier.rows.begin(), earlier.rows.end());
  rows.owners.insert(rows.owners.end(), earlier.owners.begin(), earlier.owners.end());
}

TableFoot::Role TableFoot::role_of(const RowView& row, bool after_gap, const TableBody& body,
                                   std::span<const CellRange> merges) {
  const Cell& cell = first_filled(row);
  const std::string_view text = trim(cell.text());
  if (is_rule(row)) return Role::data;  // RowChecks leaves it out, like any other rule.
  const bool one_word =
      std::ranges::all_of(text, [](char c) { return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z'; });
  const bool marked = is_marked_note(text) || total_label(text) >= TotalLabel::whole;
  if (!body.has_full_rows) {
    // In a list of one column, every row is a lone text.
    const bool stands_out = after_gap || text.contains("**") || text.starts_with('(');
    return marked && !one_word && body.last_row > 0 && stands_out ? Role::note : Role::data;
  }
  const bool spans = std::ranges::any_of(merges, [&](const CellRange& merge) {
    return merge.first_row == row.number && merge.first_column == cell.column && merge.last_column > cell.column;
  });
  const bool set_apart = after_gap || spans || row.fields != header_.fields;
  const ColumnHabit habit = first_rows_.habit(cell.column, row.number);
  if (count_filled(row) > 1 && !set_apart && !text.ends_with(':') && !habit.holds_typed()) return Role::data;
  if (spans || (marked && (set_apart || !one_word || !body.has_lone_cells))) return Role::note;
  if (habit.holds_typed() && (text.contains(' ') || !std::ranges::any_of(text, is_digit))) return Role::note;
  const bool outsized = is_sentence(text) && text.size() > 2 * habit.longest && text.size() > 20;
  const bool punctuated = text.ends_with('.') || text.contains(": ");
  if ((outsized && (set_apart || is_prose(text))) || (set_apart && text.ends_with(':'))) return Role::note;
  if (body.has_lone_cells || (after_gap && body.has_gaps && !is_sentence(text))) return Role::data;
  const bool is_like_a_code =
      text.size() <= habit.longest && !text.contains(' ') && (text.size() < 3 || std::ranges::any_of(text, is_digit));
  if (is_like_a_code) return Role::data;
  if (after_gap) return is_sentence(text) ? Role::note : Role::in_doubt;
  if (is_prose(text) && text.size() > habit.longest) return punctuated ? Role::note : Role::in_doubt;
  return Role::data;
}

Rows TableFoot::release(const TableBody& body, std::span<const CellRange> merges) {
  Rows data{.owners = held_.owners};
  std::uint32_t previous = body.last_row;
  bool after_gap = false;
  for (const RowView& row : held_.rows) {
    after_gap |= row.gap_after(std::exchange(previous, row.number)) > 0;
    const Role role = notes_ ? Role::note : role_of(row, after_gap, body, merges);
    after_gap |= is_rule(row);
    if (role != Role::data && first_cell_.empty()) {
      first_cell_ = cell_name(row.number, first_filled(row).column);
      first_text_ = trim(first_filled(row).text());
    }
    if (role == Role::in_doubt) in_doubt_.note(row.number);
    if (role != Role::note) {
      data.rows.push_back(row);
      continue;
    }
    // What stands between a gap and a note is its heading.
    while (in_doubt_ && !data.rows.empty() && data.rows.back().number >= in_doubt_.first[0]) data.rows.pop_back();
    if (in_doubt_) notes_ = std::exchange(in_doubt_, {});
    notes_.note(row.number);
  }
  held_ = {};
  return data;
}

void TableFoot::report(Findings& findings) const {
  if (notes_) {
    findings.push_back(make_notice(
        "notes_dropped",
        fmt::format("left out what stands under the table in {}: {}.", notes_.describe(), in_quotes(first_text_)),
        "If that is data, add note_under_table to accept_findings.", {.cell = first_cell_}, notes_.count));
  }
  if (!in_doubt_) return;
  Finding finding =
      make_error("note_under_table",
                 fmt::format("the lone text in {} ({}) may be a note under the table, or data.", in_doubt_.describe(),
                             in_quotes(first_text_)),
                 "If it is a note, set stop_at to its text. If it is data, add note_under_table to accept_findings.",
                 {.cell = first_cell_}, in_doubt_.count);
  finding.fixes = {{"End the table at " + in_quotes(first_text_), {{"stop_at", first_text_}}},
                   accepting("Keep it as data", "note_under_table")};
  findings.push_back(std::move(finding));
}

}  // namespace sheaf
