#include "formats/html/tables.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/limits.h"
#include "base/text.h"

namespace sheaf {
namespace {

// The stored number, if the text shows that number and has only rounded it. A date is stored as a number too.
std::optional<double> number_behind(std::string_view shown, std::string_view stored) {
  const std::optional<double> number = parse_finite(stored);
  if (!number) return std::nullopt;
  if (shown.find_first_not_of('#') == std::string_view::npos) return number;  // Its column was too narrow.
  if (shown.contains(':') || shown.contains('/') || (shown.size() > 1 && shown[0] == '0' && is_digit(shown[1])))
    return std::nullopt;
  double digits = 0;
  for (const char c : shown.substr(0, shown.find("E+"))) digits = is_digit(c) ? digits * 10 + (c - '0') : digits;
  for (int decimals = shown.contains("E+") ? -20 : 0; decimals <= 15; ++decimals) {
    if (std::abs(std::abs(*number) * std::pow(10.0, decimals) - digits) <= 0.501) return number;
  }
  return std::nullopt;
}

}  // namespace

void HtmlTables::start_table() {
  ++open_tables_;
  const bool among_data = cell_ && (cell_->heading || (grid_.wide_rows > 0 && cell_->columns == 1));
  if (tables_in_cell_ > 0 || among_data) {
    ++tables_in_cell_;
  } else {
    end_grid();
  }
}

void HtmlTables::end_table() {
  open_tables_ = std::max(open_tables_ - 1, 0);
  if (tables_in_cell_ > 0) {
    --tables_in_cell_;
  } else {
    end_grid();
  }
}

void HtmlTables::end_grid() {
  end_row();
  std::vector<CellRange>& merges = sheet_.notes.merges;
  for (CellRange& merge : std::span(merges).subspan(grid_.first_merge))
    merge.last_row = std::max(merge.first_row, std::min(merge.last_row, row_number_ - 1));
  // Tables without a value take no room.
  row_number_ = row_.number >= grid_.first_row ? row_number_ + 1 : grid_.first_row;
  if (row_number_ == grid_.first_row) merges.resize(grid_.first_merge);
  grid_ = {.first_row = row_number_, .first_merge = merges.size()};
}

void HtmlTables::start_row(bool hidden) {
  if (tables_in_cell_ > 0) return break_line();
  end_row();
  in_row_ = true;
  row_.hidden = hidden;
}

void HtmlTables::end_row() {
  if (tables_in_cell_ > 0 || !in_row_) return;
  end_cell();
  const std::size_t values = row_.runs.size();
  if (values > 0) {
    // An error page has its details in rows of a heading and a value.
    const bool is_detail = values == 2 && headings_ == 1 && grid_.wide_rows == 0;
    if (values > 1 && !is_detail) ++grid_.wide_rows;
    has_data_ |= grid_.wide_rows > 1 || headings_ == values;
    row_.number = row_number_;
    row_.repeats = 1;
    log_.append(row_);
  }
  row_.clear();
  row_.hidden = false;
  in_row_ = false;
  column_ = 0;
  headings_ = 0;
  if (++row_number_ > 1U << 31) limits().cells.refuse("the number of rows");
}

void HtmlTables::start_cell(HtmlCell cell) {
  if (tables_in_cell_ > 0) return add_text(" ");
  end_cell();
  in_row_ = true;
  std::vector<std::uint32_t>& free_from = grid_.free_from;
  const std::uint32_t start = column_;
  while (column_ < free_from.size() && free_from[column_] > row_number_) ++column_;
  limits().columns.check(std::int64_t{column_} + cell.columns, "the number of columns");
  limits().cells.check(columns_passed_ += column_ - start + cell.columns, "the number of rows times columns");
  if (cell.rows > 1) {
    free_from.resize(std::max<std::size_t>(free_from.size(), column_ + cell.columns));
    std::fill_n(free_from.begin() + column_, cell.columns, row_number_ + cell.rows);
  }
  if (cell.rows > 1 || cell.columns > 1) {
    budget_.spend();
    sheet_.notes.merges.push_back({row_number_, row_number_ + cell.rows - 1, column_, column_ + cell.columns - 1});
  }
  cell_ = std::move(cell);
}

Cell HtmlTables::cell_value() const {
  const std::string_view text = trim(text_);
  if (const auto number = cell_->stored.empty() ? std::nullopt : number_behind(text, cell_->stored))
    return Cell::of_number(*number);
  Cell cell = Cell::of_text(text);
  cell.literal = cell_->literal;
  return cell;
}

void HtmlTables::end_cell() {
  if (tables_in_cell_ > 0 || !cell_) return;
  if (!trim(text_).empty()) {
    row_.add(column_, cell_value());
    limits().row_bytes.check(std::ssize(row_.text), "the size of a row");
    headings_ += cell_->heading ? 1 : 0;
  }
  column_ += cell_->columns;
  cell_.reset();
  text_.clear();
  pending_space_ = 0;
}

// As a browser shows it, with each run of white space as one space.
void HtmlTables::add_text(std::string_view piece) {
  if (!cell_) return;
  for (const char c : piece) {
    if (static_cast<unsigned char>(c) <= ' ') {
      if (pending_space_ == 0) pending_space_ = ' ';
      continue;
    }
    if (const char space = std::exchange(pending_space_, 0); space != 0 && !text_.empty()) text_ += space;
    text_ += c;
  }
  limits().cell_bytes.check(std::ssize(text_), "the size of a cell");
}

void HtmlTables::break_line() {
  if (cell_) pending_space_ = '\n';
}

LoggedSheet HtmlTables::finish() {
  tables_in_cell_ = 0;
  end_grid();
  sheet_.end = log_.size();
  return std::move(sheet_);
}

}  // namespace sheaf
