#include "table/sheet/row_checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "table/rules/value.h"
#include "table/value_text.h"

namespace sheaf {

void RowTally::note(std::uint32_t number) {
  if (count++ < 3) first.push_back(number);
}

std::string RowTally::describe(const char* noun) const {
  std::vector<std::string> numbers;
  numbers.reserve(first.size());
  for (const std::uint32_t number : first) numbers.push_back(std::to_string(number));
  return fmt::format("{}{} {}", noun, count == 1 ? "" : "s", list_some(numbers, numbers.size(), count));
}

RowChecks::RowChecks(const Header& header, const SheetRules& rules, std::span<const std::uint32_t> totals)
    : header_(header), rules_(rules), totals_(totals) {}

void RowChecks::apply(Rows& rows) {
  std::size_t kept = 0;
  for (const RowView& row : rows.rows) {
    if (keep(row)) rows.rows[kept++] = row;
  }
  rows.rows.resize(kept);
}

bool RowChecks::keep(const RowView& row) {
  if (!totals_.empty() && totals_[0] == row.number) {
    totals_ = totals_.subspan(1);
    previous_row_ = row.number;
    return false;
  }
  if (std::ranges::all_of(row.cells,
                          [&](const Cell& cell) { return is_error(cell, rules_.untyped) || is_blank(cell); })) {
    error_rows_.note(row.number);
    return false;
  }
  if (row.fields != header_.fields) check_fields(row);
  if (repeats_header(row)) repeated_headers_.note(row.number);
  follow_notes(row);
  previous_row_ = row.number;
  return true;
}

void RowChecks::check_fields(const RowView& row) {
  if (row.fields > header_.fields) {
    if (long_lines_.count == 0) first_long_ = row;
    long_lines_.note(row.line);
  } else if (!header_.names.empty() && row.fields <= header_.names.back().position) {
    // A separator at the end of the header alone makes no row short.
    if (short_lines_.count == 0) first_short_ = row;
    short_lines_.note(row.line);
  }
}

bool RowChecks::repeats_header(const RowView& row) const {
  if (header_.row == 0 || row.cells.size() != header_.names.size() || row.cells[0].kind != CellKind::text) return false;
  const char first = row.cells[0].characters[0];
  if (first != ' ' && ascii_lower(first) != ascii_lower(header_.names[0].text[0])) return false;
  return std::ranges::equal(row.cells, header_.names, [](const Cell& cell, const HeaderName& name) {
    return cell.kind == CellKind::text ? equals_ascii_case(trim(cell.text()), name.text) : cell_text(cell) == name.text;
  });
}

// Lone texts at the end, set off from full rows by an empty one: "Source: ERP", "Printed on ...".
void RowChecks::follow_notes(const RowView& row) {
  const bool lone_text = row.cells.size() == 1 && row.cells[0].kind == CellKind::text && row.fields == header_.fields;
  if (!lone_text) {
    has_full_row_ |= row.cells.size() > 1;
    if (trailing_notes_.count > 0) trailing_notes_ = {};
  } else if (has_full_row_ &&
             (trailing_notes_.count > 0 || (row.number > previous_row_ + 1 && row.cells[0].text().contains(' ')))) {
    trailing_notes_.note(row.number);
  }
}

Place RowChecks::place_of(std::uint32_t row) const {
  return {.cell = cell_name(row, header_.names.empty() ? 0 : header_.names[0].position)};
}

Findings RowChecks::findings() const {
  Findings found;
  const char* const model = header_.row == 0 ? "the first row" : "the header";
  if (long_lines_.count > 0) {
    found.push_back(make_error(
        "long_row",
        fmt::format("line {} has {}, but {} has {}{}.", first_long_.line, count_of(first_long_.fields, "field"), model,
                    header_.fields, long_lines_.count > 1 ? "; too long are " + long_lines_.describe("line") : ""),
        fmt::format("Put quotes around a value that holds {}, or name the extra column. If that is not the file's "
                    "separator, set delimiter.",
                    in_quotes(rules_.delimiter == "\t" ? "\\t" : *rules_.delimiter)),
        {.cell = cell_name(first_long_.number, header_.fields)}, long_lines_.count));
  }
  if (short_lines_.count > 0) {
    found.push_back(make_warning(
        "short_row",
        fmt::format("{} {} fewer than the {} of {}; the missing ones are null.", short_lines_.describe("line"),
                    short_lines_.count == 1 ? "has" : "have", count_of(header_.fields, "field"), model),
        "Check that the file is whole. Leave out closing lines with skip_footer_lines.",
        {.cell = cell_name(first_short_.number, first_short_.fields)}, short_lines_.count));
  }
  if (repeated_headers_.count > 0) {
    found.push_back(make_warning(
        "repeated_header",
        fmt::format("the header comes again in {}, and is read as data there.", repeated_headers_.describe()),
        "Remove the repeated header, or choose one of the tables with range.", place_of(repeated_headers_.first[0]),
        repeated_headers_.count));
  }
  if (trailing_notes_.count > 0) {
    found.push_back(
        make_warning("note_under_table",
                     fmt::format("the lone text in {} looks like a note under the table, and is read as data.",
                                 trailing_notes_.describe()),
                     "Remove it, or leave it out with skip_footer_lines or range.", place_of(trailing_notes_.first[0]),
                     trailing_notes_.count));
  }
  if (error_rows_.count > 0) {
    found.push_back(make_notice("error_rows",
                                fmt::format("left out {} of nothing but error cells: {}.",
                                            count_of(error_rows_.count, "row"), error_rows_.describe()),
                                "Correct or clear the formulas there.", place_of(error_rows_.first[0]),
                                error_rows_.count));
  }
  return found;
}

}  // namespace sheaf
