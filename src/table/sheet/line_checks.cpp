#include "table/sheet/line_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "table/doubts.h"

namespace sheaf {
namespace {

std::size_t count_fields(std::string_view line, std::string_view delimiter) {
  std::size_t fields = 1;
  for (std::size_t at = line.find(delimiter); at != line.npos; at = line.find(delimiter, at + delimiter.size())) {
    ++fields;
  }
  return fields;
}

}  // namespace

void LineChecks::OddLines::note(const RowView& row) {
  if (!lines) first = row;
  lines.note(row.line);
}

LineChecks::LineChecks(const Header& header, const SheetRules& rules, const CellRange& window, FirstRows& first_rows)
    : header_(header), rules_(rules), sees_all_fields_(window.last_column >= header.fields), first_rows_(first_rows) {}

// A ditto mark or an inch mark opens a value that the next one closes, with whole records in between.
void LineChecks::check_quotes() {
  const RowView row = std::exchange(previous_, {.line = previous_.line});
  if (header_.fields < 2 || rules_.delimiter.value_or("").empty()) return;
  for (const Cell& cell : row.cells) {
    const std::string_view text = cell.kind == CellKind::text ? cell.text() : "";
    // A doubled quote shows that the writer knew how to quote.
    if (!text.contains('\n') || text.contains('"')) continue;
    std::size_t before = cell.column;
    bool records = true;
    for (std::string_view rest = text; records; before = 0) {
      const std::size_t end = rest.find('\n');
      const std::size_t after = end == rest.npos ? row.fields - cell.column - 1 : 0;
      records = before + count_fields(rest.substr(0, end), *rules_.delimiter) + after == header_.fields;
      if (end == rest.npos) break;
      rest.remove_prefix(end + 1);
      const Cell first = Cell::of_text(rest.substr(0, std::min(rest.find(*rules_.delimiter), rest.find('\n'))));
      records &= !first_rows_.habit(0, row.number).holds_typed() || (first.size > 0 && first_rows_.is_typed(first));
    }
    // Lines of an address have a comma each, but with a space after it.
    if (!records || (rules_.delimiter == "," && text.contains(", "))) continue;
    if (!swallowing_) swallowing_cell_ = cell_name(row.number, cell.column);
    swallowing_.note(row.line);
  }
}

void LineChecks::check_fields(const RowView& row) {
  if (row.fields > header_.fields) {
    const auto last = std::ranges::find_if_not(row.cells | std::views::reverse, is_blank);
    if (last->column >= header_.fields || !sees_all_fields_) return long_.note(row);
    if (last->column + 1U == header_.fields) return padded_.note(row);
    ++regular_lines_;
    return;
  }
  // A separator at the end of the header alone makes no row short.
  if (header_.names.empty() || row.fields > header_.names.back().position) return;
  short_.note(row);
  const bool broken_in_two = last_short_line_ + 1 == row.line && last_short_fields_ > 1 && row.fields > 1 &&
                             last_short_fields_ + row.fields == header_.fields + 1;
  constexpr std::int64_t kMostStudied = 10'000;
  if (short_.lines.count <= kMostStudied && (is_out_of_place(row) || (broken_in_two && short_.lines.count == 2))) {
    out_of_place_.note(row);
  }
  last_short_line_ = row.line;
  last_short_fields_ = row.fields;
}

// Whether the missing field is one in the middle, which has moved the others to the left.
bool LineChecks::is_out_of_place(const RowView& row) {
  return row.cells.size() > 1 && std::ranges::any_of(row.cells, [&](const Cell& cell) {
           const ColumnHabit habit = first_rows_.habit(cell.column, row.number);
           return (habit.holds_words() && first_rows_.is_typed(cell)) ||
                  (habit.holds_typed() && first_rows_.is_word(cell));
         });
}

void LineChecks::report_long(Findings& findings) const {
  const char* const model = header_.row == 0 ? "the first row" : "the header";
  const auto remedy = [&] {
    return fmt::format(
        "Put quotes around a value that holds {}, or name the extra column. If that is not the file's "
        "separator, set delimiter.",
        in_quotes(rules_.delimiter == "\t" ? "\\t" : *rules_.delimiter));
  };
  if (long_.lines) {
    findings.push_back(make_error(
        "long_row",
        fmt::format("line {} has {}, but {} has {}{}.", long_.first.line, count_of(long_.first.fields, "field"), model,
                    header_.fields, long_.lines.count > 1 ? "; too long are " + long_.lines.describe("line") : ""),
        remedy(), {.cell = cell_name(long_.first.number, header_.fields)}, long_.lines.count));
    if (regular_lines_ == 0 && long_.first.fields == header_.fields + 1 && header_.row == 1)
      findings.back().remedy += " If it is the first column that has no name, set row_names: true.";
  } else if (padded_.lines && ends_empty_ && padded_.lines.count <= regular_lines_) {
    findings.push_back(make_error(
        "shifted_row",
        fmt::format("{} one field too many, and a value in the last column, which other lines leave empty: its values "
                    "seem to have moved to the right.",
                    padded_.lines.describe("line") + (padded_.lines.count == 1 ? " has" : " have")),
        remedy(), {.cell = cell_name(padded_.first.number, header_.fields - 1)}, padded_.lines.count));
  }
}

void LineChecks::report_short(Findings& findings) const {
  // A program that leaves out empty fields at the end of a line does so on every line.
  const bool cut_off = short_.lines.count == 1 && short_.first.line == previous_.line && regular_lines_ > 0;
  const bool in_doubt = cut_off || out_of_place_.lines || (ends_empty_ && short_.first.fields > 1);
  const OddLines& odd = out_of_place_.lines ? out_of_place_ : short_;
  Finding finding = make_warning(
      "short_row",
      fmt::format("{} {} fewer than the {} of {}{}.", odd.lines.describe("line"), odd.lines.count == 1 ? "has" : "have",
                  count_of(header_.fields, "field"), header_.row == 0 ? "the first row" : "the header",
                  cut_off    ? ", and is the last: the file may be cut off"
                  : in_doubt ? ", and the missing ones may not be the last"
                             : "; the missing ones are null"),
      "Check that the file is whole. Leave out closing lines with skip_footer_lines.",
      {.cell = cell_name(odd.first.number, odd.first.fields)}, odd.lines.count);
  if (in_doubt) {
    finding.severity = Severity::error;
    finding.remedy += " To read the missing fields as null, add short_row to accept_findings.";
    finding.fixes.push_back(accepting("Read the missing fields as null", "short_row"));
  }
  findings.push_back(std::move(finding));
}

void LineChecks::report(Findings& findings) const {
  if (swallowing_) {
    findings.push_back(
        make_error("swallowed_lines",
                   fmt::format("a quote in {} opens a value that takes in the next lines, though each has the {} of a "
                               "row.",
                               swallowing_.describe("line"), count_of(header_.fields, "field")),
                   "If quotes are part of the text in this file, set quote: none. If the value does span lines, add "
                   "swallowed_lines to accept_findings.",
                   {.cell = swallowing_cell_}, swallowing_.count)
            .with_fix("Read quotes as text", {{"quote", "none"}}));
    findings.back().fixes.push_back(accepting("Let the value span lines", "swallowed_lines"));
  }
  report_long(findings);
  if (short_.lines) report_short(findings);
}

}  // namespace sheaf
