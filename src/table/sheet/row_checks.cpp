#include "table/sheet/row_checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "table/doubts.h"
#include "table/layout/labels.h"
#include "table/sheet/header_findings.h"
#include "table/sheet/wording.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

// The same for a name in any letter case.
std::size_t name_key(std::string_view text) {
  return (text.size() * 1021 + (text.front() | 0x20) * 31 + (text.back() | 0x20)) % 4096;
}

}  // namespace

RowChecks::RowChecks(const Header& header, const SheetRules& rules, const CellRange& window,
                     std::span<const std::uint32_t> totals)
    : header_(header),
      rules_(rules),
      totals_(totals),
      first_rows_(rules),
      lines_(header, rules, window, first_rows_),
      second_table_(header, window, first_rows_),
      foot_(header, first_rows_),
      keeps_headers_(rules.accepts("repeated_header")),
      keeps_notes_(rules.accepts("note_under_table")) {
  if (header.row == 0) return;
  for (const HeaderName& name : header.names) name_keys_[name_key(name.text)] = true;
  for (const std::vector<std::string>& title : header.titles) name_keys_[name_key(title[0])] = true;
}

void RowChecks::apply(Rows& rows) {
  first_rows_.add(rows);
  if (!keeps_notes_) foot_.hold_back(rows);
  keep_data(rows);
}

Rows RowChecks::finish(const SheetNotes& notes) {
  body_.has_gaps = second_table_.gaps() > 0;
  Rows rows = foot_.release(body_, notes.merges);
  keep_data(rows);
  return rows;
}

void RowChecks::keep_data(Rows& rows) {
  std::size_t kept = 0;
  for (const RowView& row : rows.rows) {
    if (keep(row)) rows.rows[kept++] = row;
  }
  rows.rows.resize(kept);
  lines_.check_quotes();
}

bool RowChecks::keep(const RowView& row) {
  const std::uint32_t gap = row.gap_after(std::exchange(body_.last_row, row.number));
  if (!totals_.empty() && totals_[0] <= row.number) [[unlikely]] {
    const bool is_total = std::ranges::binary_search(totals_, row.number);
    while (!totals_.empty() && totals_[0] <= row.number) totals_ = totals_.subspan(1);
    if (is_total) return false;
  }
  // Nearly every row is cleared by its first cell.
  const Cell& first = row.cells[0];
  const bool plain = first.kind == CellKind::text
                         ? row.cells.size() > 2 && first.characters[0] >= '0' && !is_rule_mark(first.characters[0]) &&
                               first.text().back() != ' ' && !name_keys_[name_key(first.text())]
                         : first.kind != CellKind::error;
  if (!plain && is_no_data(row)) return false;
  lines_.check(row);
  second_table_.check(row, gap);
  (row.cells.size() > 1 ? body_.has_full_rows : body_.has_lone_cells) = true;
  follows_lone_text_ = row.cells.size() == 1 && first.kind == CellKind::text;
  if (follows_lone_text_) lone_text_ = first.text().substr(0, 200);
  return true;
}

bool RowChecks::is_no_data(const RowView& row) {
  if (std::ranges::all_of(row.cells,
                          [&](const Cell& cell) { return is_error(cell, rules_.untyped) || is_blank(cell); })) {
    error_rows_.note(row.number);
  } else if (is_rule(row)) {
    rules_drawn_.note(row.number);
  } else if (!keeps_headers_ && (repeats_header(row) || repeats_title(row))) {
    repeated_headers_.note(row.number);
  } else {
    return false;
  }
  return true;
}

bool RowChecks::repeats_header(const RowView& row) {
  const Cell& first = first_filled(row);
  if (first.kind != CellKind::text) return false;
  // Files that were joined end to end each bring their byte order mark.
  const std::string_view text = trim(first.text().substr(first.text().starts_with("\uFEFF") ? 3 : 0));
  if (text.empty() || !name_keys_[name_key(text)]) return false;
  const auto named = [&](std::string_view name) {
    return std::ranges::find_if(header_.names,
                                [&](const HeaderName& own) { return equals_ascii_case(own.text, name); });
  };
  if (named(text) == header_.names.end()) return false;
  std::vector<HeaderName> names = names_in(row);
  names[0].text = text;
  const bool same = std::ranges::equal(names, header_.names, [](const HeaderName& left, const HeaderName& right) {
    return left.position == right.position && equals_ascii_case(left.text, right.text);
  });
  if (same && names.size() == 1) {
    maybe_headers_.note(row.number);
    return false;
  }
  if (same) {
    // A title of its own, such as another region's, says something of the rows under it that the table would lose.
    const bool titled = follows_lone_text_ && (!header_.titles.empty() || second_table_.has_title());
    if (titled) second_table_.note_header(row, lone_text_);
    return true;
  }
  const auto is_name = [&](const HeaderName& name) {
    return name_keys_[name_key(name.text)] && named(name.text) != header_.names.end();
  };
  const auto shared = std::ranges::count_if(names, is_name);
  const bool distinct = names.size() > 1 && names[0].text != names[1].text;
  if (distinct && shared > 1 && 3 * shared >= 2 * std::ssize(names) &&
      std::ranges::none_of(row.cells, [&](const Cell& cell) { return first_rows_.is_typed(cell); })) {
    second_table_.note_header(row, {});
  }
  return false;
}

// A printed report has its title and a page number on every page.
bool RowChecks::repeats_title(const RowView& row) const {
  const Cell& first = row.cells[0];
  if (header_.names.size() < 2 || first.kind != CellKind::text) return false;
  if (row.cells.size() == 1 && is_page_number(first.text())) return true;
  return std::ranges::any_of(header_.titles, [&](const std::vector<std::string>& title) {
    return title[0] == first.text() && std::ranges::equal(title, row.cells, {}, {}, cell_text);
  });
}

// The header search sees most rows of units. This is for those that it is not asked about, or has too little to go on.
void RowChecks::report_units(Findings& findings) const {
  const std::span<const RowView> rows = first_rows_.rows();
  if (header_.row == 0 || rows.size() < 2) return;
  const auto is_typed = [&](const Cell& cell) { return first_rows_.is_typed(cell); };
  const auto is_unit_over_values = [&](const Cell& cell) {
    if (!first_rows_.is_word(cell) || !is_unit(cell.text())) return false;
    bool has_values = false;
    for (const RowView& row : rows.subspan(1)) {
      const auto below = std::ranges::find(row.cells, cell.column, &Cell::column);
      if (below == row.cells.end()) continue;
      if (first_rows_.is_word(*below)) return false;
      has_values |= is_typed(*below);
    }
    return has_values;
  };
  // A lone text in the first column is a heading.
  const auto cells =
      rows[0].cells.subspan(rows[0].cells.size() == 1 && rows[0].cells[0].column == header_.names[0].position ? 1 : 0);
  if (std::ranges::any_of(cells, is_typed) || std::ranges::none_of(cells, is_unit_over_values)) return;
  const std::uint32_t top = header_.row + 1 - rules_.settings.layout.header_rows;
  const bool placed = rules_.settings.layout.places_header() || header_.titles.empty();
  findings.push_back(
      tall_header_doubt(top, rows[0].number, header_.names[0].position, placed ? "" : header_.names[0].text));
}

Findings RowChecks::findings() const {
  Findings found;
  if (!header_.names.empty()) report_units(found);
  second_table_.report(found);
  lines_.report(found);
  foot_.report(found);
  if (maybe_headers_) {
    found.push_back(make_error("repeated_header",
                               fmt::format("the name of the only column comes again in {}, as a header or as a value.",
                                           maybe_headers_.describe()),
                               "Remove the repeated header. If it is a value, add repeated_header to accept_findings.",
                               header_.start_of(maybe_headers_), maybe_headers_.count));
    found.back().fixes.push_back(accepting("Keep it as data", "repeated_header"));
  }
  if (repeated_headers_) {
    found.push_back(
        make_notice("headers_dropped",
                    fmt::format("left out {}, where the header or a title comes again.", repeated_headers_.describe()),
                    "If that is data, add repeated_header to accept_findings.", header_.start_of(repeated_headers_),
                    repeated_headers_.count));
  }
  if (rules_drawn_) {
    found.push_back(make_notice("rules_dropped",
                                fmt::format("left out the line of dashes in {}.", rules_drawn_.describe()),
                                "Nothing needs doing.", header_.start_of(rules_drawn_), rules_drawn_.count));
  }
  if (error_rows_) {
    found.push_back(make_notice("error_rows",
                                fmt::format("left out {} of nothing but error cells: {}.",
                                            count_of(error_rows_.count, "row"), error_rows_.describe()),
                                "Correct or clear the formulas there.", header_.start_of(error_rows_),
                                error_rows_.count));
  }
  return found;
}

}  // namespace sheaf
