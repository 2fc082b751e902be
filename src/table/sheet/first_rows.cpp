#include "table/sheet/first_rows.h"

#include <algorithm>

#include "table/rules/total_label.h"
#include "table/sheet/wording.h"

namespace sheaf {

LetterCase letter_case(std::string_view text) {
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  if (text.empty()) return LetterCase::none;
  if (is_small(text[0])) return LetterCase::small;
  if (!is_capital(text[0])) return LetterCase::none;
  return std::ranges::any_of(text, is_small) ? LetterCase::capitalised : LetterCase::capitals;
}

FirstRows::FirstRows(const SheetRules& rules) : value_rules_(rules.value_rules()) {}

void FirstRows::add(const Rows& rows) {
  constexpr std::size_t kWanted = 40;
  // One more block would be kept alive for each few rows of a very wide sheet.
  if (rows_.rows.size() >= kWanted || rows_.owners.size() >= 4) return;
  const auto taken = std::span(rows.rows).first(std::min(rows.rows.size(), kWanted - rows_.rows.size()));
  rows_.rows.insert(rows_.rows.end(), taken.begin(), taken.end());
  rows_.owners.insert(rows_.owners.end(), rows.owners.begin(), rows.owners.end());
}

ColumnHabit FirstRows::habit(std::uint32_t column, std::uint32_t row) {
  for (; studied_ < rows_.rows.size() && rows_.rows[studied_].number < row; ++studied_) {
    const RowView& above = rows_.rows[studied_];
    if (above.cells.size() < 2 || is_rule(above)) continue;
    habits_.resize(std::max<std::size_t>(habits_.size(), above.cells.back().column + 1));
    for (const Cell& cell : above.cells) {
      ColumnHabit& habit = habits_[cell.column];
      habit.typed += is_typed(cell) ? 1 : 0;
      if (!is_word(cell) || total_label(cell.text()) >= TotalLabel::within) continue;
      ++habit.words;
      habit.common_names += is_common_name(cell.text()) ? 1 : 0;
      habit.longest = std::max(habit.longest, cell.text().size());
      habit.letter_cases |= 1U << static_cast<int>(letter_case(cell.text()));
    }
  }
  return column < habits_.size() ? habits_[column] : ColumnHabit();
}

bool FirstRows::is_word(const Cell& cell) const {
  return cell.kind == CellKind::text && cell_value(cell, value_rules_).shape == Shape::word &&
         !is_placeholder(cell.text());
}

bool FirstRows::is_typed(const Cell& cell) const { return cell_value(cell, value_rules_).shape > Shape::word; }

}  // namespace sheaf
