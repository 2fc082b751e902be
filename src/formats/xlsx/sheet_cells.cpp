#include "formats/xlsx/sheet_cells.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "base/digits.h"
#include "base/iso_time.h"
#include "base/text.h"
#include "cells/a1.h"
#include "formats/containers/damage.h"

namespace sheaf {
namespace {

constexpr std::uint32_t kLastRowNumber = 2'000'000'000;

// `123.45`, as nearly all numbers are stored.
[[gnu::always_inline]] inline bool parse_plain_double(std::string_view text, double& number) {
  if (text.empty()) return false;
  const PlainDigits digits = plain_digits(text);
  if (digits.decimals == 0 || text[digits.whole] != '.') return false;
  [[clang::always_inline]] number = fast_float::integer_times_pow10(digits.all, -digits.decimals);
  return true;
}

bool parse_double(std::string_view text, double& number) {
  const char* end = text.data() + text.size();
  constexpr auto kFormat = fast_float::chars_format::general | fast_float::chars_format::allow_leading_plus;
  const auto [stop, error] = fast_float::from_chars(text.data(), end, number, kFormat);
  return error == std::errc() && stop == end && std::isfinite(number);
}

}  // namespace

SheetCells::SheetCells(const CellContext& context, BlockSink sink) : context_(context), builder_(std::move(sink)) {
  builder_.keep_alive(context.strings);
}

void SheetCells::start_row(const XmlRow& row) {
  move_to_row(row.number == 0 ? row_ + 1 : row.number);
  if (row.hidden || row.outline > 0) builder_.describe_row(row_, row.hidden, row.outline);
}

void SheetCells::move_to_row(std::uint32_t number) {
  if (number > kLastRowNumber) fail_damaged("it has a row numbered " + with_thousands(number));
  if (number != row_) next_column_ = 0;  // Some producers write one row as several elements.
  row_ = number;
}

void SheetCells::add(std::span<const XmlCell> cells) {
  const std::span<const CellLook> looks = context_.looks;
  for (const XmlCell& cell : cells) {
    add_one(cell);
    if (cell.has_formula) note_formula(cell);
    if (cell.style < looks.size()) [[unlikely]] {
      if (Cell* added = builder_.last_added(row_, column_)) added->set_look(looks[cell.style]);
    }
  }
}

// Of the cells that share a formula, only the first has its text.
void SheetCells::note_formula(const XmlCell& cell) {
  if (context_.recalculates_on_load) {
    if (Cell* added = builder_.last_added(row_, column_)) added->unsure = true;
  }
  const bool shared = cell.shared_formula != XmlCell::kUnparsed;
  const bool borrowed = shared && cell.formula_size == 0;
  const auto pattern =
      borrowed ? shared_sums_.find(cell.shared_formula) : parse_sum({cell.formula, cell.formula_size}, row_, column_);
  if (shared && !borrowed) shared_sums_.set(cell.shared_formula, pattern);
  if (const auto sum = pattern ? pattern->at(row_, column_) : std::nullopt) builder_.add_sum(*sum);
}

[[gnu::always_inline]] inline void SheetCells::add_one(const XmlCell& cell) {
  if (cell.row != 0 && cell.row != row_) move_to_row(cell.row);
  column_ = cell.row != 0 ? cell.column : next_column_;
  next_column_ = column_ + 1;
  const bool parsed = cell.whole != XmlCell::kUnparsed;
  if (cell.type == XmlCell::Type::number) {
    double number = cell.whole;
    if (parsed || parse_plain_double(cell.value, number) || parse_double(cell.value, number))
      return add_number(number, cell.style);
  } else if (cell.type == XmlCell::Type::shared_text && parsed) {
    return context_.strings->add_cell(builder_, row_, column_, cell.whole);
  } else if (cell.type == XmlCell::Type::boolean && cell.whole <= 1) {
    return builder_.add(row_, column_, Cell::of_boolean(cell.whole == 1));
  } else if (cell.type == XmlCell::Type::text && cell.has_value) {
    return builder_.add_text(row_, column_, cell.value);
  }
  if (cell.has_value || cell.has_formula) add_from_text(cell);
}

void SheetCells::add_from_text(const XmlCell& cell) {
  const std::string_view value = trim(cell.value);
  if (value.empty()) {
    if (cell.has_formula) builder_.add(row_, column_, Cell::of_integer(0, CellKind::uncached));
    return;
  }
  switch (cell.type) {
    case XmlCell::Type::shared_text: {
      const auto index = parse_integer(value);
      if (!index) refuse_value(value, "the number of a shared text");
      return context_.strings->add_cell(builder_, row_, column_, *index);
    }
    case XmlCell::Type::boolean: {
      const bool truth = parse_integer(value) == 1 || equals_ascii_case(value, "true");
      if (!truth && parse_integer(value) != 0 && !equals_ascii_case(value, "false"))
        refuse_value(value, "true or false");
      return builder_.add(row_, column_, Cell::of_boolean(truth));
    }
    case XmlCell::Type::error: return builder_.add_text(row_, column_, value, CellKind::error);
    case XmlCell::Type::iso_date: return add_iso_date(value, cell.style);
    default: {
      // What is no number, in a cell that names no other type, is kept as it is written.
      double number = 0;
      return parse_double(value, number) ? add_number(number, cell.style)
                                         : builder_.add_text(row_, column_, cell.value);
    }
  }
}

inline NumberFormat SheetCells::format_of(std::uint32_t style) {
  if (style < context_.formats.size()) [[likely]]
    return context_.formats[style];
  if (style != 0) note_missing_style();
  return {};
}

void SheetCells::note_missing_style() {
  if (missing_styles_++ == 0) first_missing_style_.cell = cell_name(row_, column_);
}

[[gnu::always_inline]] inline void SheetCells::add_number(double value, std::uint32_t style) {
  builder_.add(row_, column_, number_cell(value, format_of(style), context_.epoch));
}

void SheetCells::add_iso_date(std::string_view text, std::uint32_t style) {
  using Shows = NumberFormat::Shows;
  const auto iso = parse_iso_time(text.starts_with('T') ? text.substr(1) : text);
  // A cell has no zone. With an offset it stays text, which the table rules read as an instant.
  if (!iso || (iso->shape == IsoTime::Shape::utc_timestamp && !text.ends_with('Z'))) {
    return builder_.add_text(row_, column_, text);
  }
  const Micros midnight = day_of(iso->value) * kDay;
  const Micros instant = std::min(midnight + (iso->value - midnight + kMillisecond / 2) / kMillisecond * kMillisecond,
                                  kCalendarEnd - kMillisecond);
  const Shows shows = format_of(style).shows;
  if (iso->shape == IsoTime::Shape::time) {
    const double days = static_cast<double>(iso->value) / kDay;
    return builder_.add(row_, column_,
                        temporal_cell(days, shows == Shows::duration ? shows : Shows::time, context_.epoch));
  }
  const bool shows_time = shows == Shows::datetime || (shows != Shows::date && iso->shape != IsoTime::Shape::date);
  const bool has_time = shows_time || instant % kDay != 0;
  builder_.add(row_, column_, Cell::of_integer(instant, has_time ? CellKind::datetime : CellKind::date));
}

void SheetCells::refuse_value(std::string_view value, const char* expected) const {
  fail_damaged("the cell holds " + in_quotes(value) + " where " + expected + " belongs",
               {.cell = cell_name(row_, column_)});
}

Findings SheetCells::finish() {
  builder_.finish();
  Findings findings;
  if (missing_styles_ > 0) {
    findings.push_back(make_warning("missing_style",
                                    "the workbook lacks the format of " + count_of(missing_styles_, "number") +
                                        ", so a date among them would be read as a number.",
                                    "Open the file in a spreadsheet program, check those cells, and save it again.",
                                    first_missing_style_, missing_styles_));
  }
  return findings;
}

}  // namespace sheaf
