#include "table/sheet/second_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "table/doubts.h"
#include "table/sheet/wording.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

bool is_year(const Cell& cell) {
  const auto year = parse_integer(cell_text(cell));
  return year && is_likely_year(*year);
}

}  // namespace

SecondTable::SecondTable(const Header& header, const CellRange& window, FirstRows& first_rows)
    : header_(header), window_(window), first_rows_(first_rows) {}

void SecondTable::check_after_gap(const RowView& row, std::uint32_t gap) {
  // Where every other row is empty, a gap means nothing.
  constexpr std::int64_t kMostGaps = 5000;
  if (auto start = std::exchange(awaiting_rows_, std::nullopt); start && row.cells.size() > 1) {
    if (!found_ || found_->sign < start->sign) found_ = std::move(start);
  }
  if (last_row_ == 0 || header_.row == 0) return;
  if (gap > 0 && title_.empty()) {
    ++gaps_;
    row_before_gap_ = last_row_;
    gap_ = gap;
  }
  const bool after_gap = gap > 0 || !title_.empty();
  watching_ = false;
  if (!after_gap || gaps_ > kMostGaps || (found_ && found_->sign == Sign::names)) return;
  if (row.cells.size() == 1 && header_.names.size() > 1) {
    if (title_.empty()) title_ = cell_text(row.cells[0]);
    watching_ = true;
    return;
  }
  if (const Sign sign = sign_of_header(row); sign != Sign::none) {
    awaiting_rows_ = start_at(row, sign);
    watching_ = true;
  }
  title_.clear();
}

SecondTable::Sign SecondTable::sign_of_header(const RowView& row) {
  int words = 0;
  int over_typed = 0;
  int known_names = 0;
  int cased_like_header = 0;
  int years = 0;
  bool repeats_name = false;
  for (const Cell& cell : row.cells) {
    if (!first_rows_.is_word(cell)) {
      if (is_blank(cell)) continue;
      if (!is_year(cell)) return Sign::none;
      ++years;
      continue;
    }
    ++words;
    const ColumnHabit habit = first_rows_.habit(cell.column, row.number);
    const auto name = std::ranges::find(header_.names, cell.column, &HeaderName::position);
    const LetterCase own = letter_case(cell.text());
    over_typed += habit.holds_typed() ? 1 : 0;
    const bool shared = name != header_.names.end() && equals_ascii_case(name->text, trim(cell.text()));
    repeats_name |= shared;
    known_names += shared || (habit.common_names == 0 && is_common_name(cell.text())) ? 1 : 0;
    const bool unlike_values = habit.words > 1 && (habit.letter_cases >> static_cast<int>(own) & 1) == 0;
    cased_like_header += unlike_values && name != header_.names.end() && letter_case(name->text) == own ? 1 : 0;
  }
  if (words == 0 || words + years < 2) return Sign::none;
  if (years > 0) return over_typed > 0 || known_names == words ? Sign::names : Sign::none;
  if (over_typed > 0 || 2 * known_names >= words || cased_like_header == words) return Sign::names;
  if (repeats_name && !title_.empty()) return Sign::names;
  const bool all_text = std::ssize(header_.names) <= words;
  return all_text && row_before_gap_ > header_.row + 1 && (gap_ > 1 || !title_.empty()) ? Sign::wide_gap : Sign::none;
}

SecondTable::Start SecondTable::start_at(const RowView& row, Sign sign) const {
  std::vector<std::string> names;
  for (const HeaderName& name : names_in(row)) names.push_back(name.text);
  const auto own = std::ranges::find_if(names, [&](const std::string& name) {
    return !name.contains('*') && std::ranges::none_of(header_.names, [&](const HeaderName& first) {
      return equals_ascii_case(first.text, name);
    });
  });
  const std::uint32_t last_column = header_.names.empty() ? 0 : header_.names.back().position;
  return {.row = row.number,
          .above = {window_.first_row, row_before_gap_, window_.first_column, last_column},
          .below = {row.number, CellRange::kOpen, row.cells[0].column, row.cells.back().column},
          .names = list_quoted(names, 3),
          .first_text = title_.empty() ? names.at(0) : title_,
          .own_name = own == names.end() ? "" : *own,
          .sign = sign,
          .at_first_gap = gaps_ == 1};
}

void SecondTable::note_header(const RowView& row, const std::string& title) {
  if (found_ && found_->sign == Sign::names) return;
  const bool adjoins = row.number == last_row_ + 1 && title_.empty();
  found_ = start_at(row, Sign::names);
  found_->at_first_gap = !adjoins && gaps_ == (title_.empty() ? 0 : 1);
  if (!title_.empty()) return;
  found_->above.last_row = std::max(last_row_ - (title.empty() ? 0 : 1), header_.row);
  if (title.empty()) return;
  found_->first_text = title;
  found_->at_first_gap = false;
}

void SecondTable::report(Findings& findings) const {
  if (!found_ || (found_->sign == Sign::wide_gap && gaps_ > 1)) return;
  const std::string above = range_name(found_->above);
  const std::string below =
      cell_name(found_->row, found_->below.first_column) + ":" + column_letters(found_->below.last_column);
  Finding finding = make_error(
      "second_table", fmt::format("a second table seems to start in row {} ({}).", found_->row, found_->names),
      fmt::format("Set range to {} for the first table or {} for the second. {} ends the first however it grows. If "
                  "all the rows are one table, add second_table to accept_findings.",
                  above, below, found_->at_first_gap ? "stop_at_gap: true" : "stop_at"),
      {.cell = cell_name(found_->row, found_->below.first_column)});
  if (found_->at_first_gap) {
    finding.fixes.push_back({"End the table at the first empty row", {{"stop_at_gap", true}}});
  } else if (!found_->first_text.contains('*')) {
    finding.fixes.push_back({"End the table at " + in_quotes(found_->first_text), {{"stop_at", found_->first_text}}});
  }
  // A range is offered as no fix: it would lose rows in silence once the first table grows.
  if (!found_->own_name.empty()) finding.fixes.push_back({"Read the second table", {{"header_at", found_->own_name}}});
  finding.fixes.push_back(accepting("Read all rows as one table", "second_table"));
  findings.push_back(std::move(finding));
}

}  // namespace sheaf
