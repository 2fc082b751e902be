#include "table/sheet/table_rows.h"

#include <algorithm>

#include "table/column_keys.h"
#include "table/layout/labels.h"
#include "table/sheet/header_search.h"
#include "table/sheet/laid_out_rows.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

// Columns are numbered by place, so that files agree on them; which ones hold values takes a reading of its own.
SheetNotes read_without_header(const SheetRows& sheet, const SheetRules& rules,
                               const std::function<void(Header)>& take_header,
                               const std::function<void(Rows)>& take_rows) {
  Header header;
  std::vector<bool> has_value;
  SheetNotes notes = sheet.read([&](const Rows& rows) {
    if (has_value.empty()) {
      header.fields = rows.rows[0].fields;
      check_no_header(rows.rows, rules);
    }
    for (const RowView& row : rows.rows) mark_filled(row, has_value);
  });
  if (has_value.empty()) return notes;
  for (std::uint32_t position = 0; position < has_value.size(); ++position) {
    if (!has_value[position]) continue;
    header.names.push_back({numbered_column(position, sheet.window().first_column), position});
  }
  header.layout =
      make_layout(header.names, sheet.window().first_row, rules.settings, header.findings, sheet.window().first_column);
  take_header(std::move(header));
  return sheet.read(take_rows);
}

// R, pandas and most reports leave the corner above the rows' labels empty.
void name_first_column(std::span<const RowView> rows, const CellRange& window, Header& header) {
  std::uint32_t position = header.names[0].position;
  for (const RowView& row : rows) position = std::min<std::uint32_t>(position, first_filled(row).column);
  if (position == header.names[0].position) return;
  header.names.insert(header.names.begin(), {numbered_column(position, window.first_column), position});
}

// The first rows of a sheet, held until there are enough to judge them.
class Lookahead {
 public:
  explicit Lookahead(std::uint32_t first_row) : first_row_(first_row) {}

  void add(const Rows& more) {
    for (const RowView& row : more.rows) {
      if (row.number >= first_row_) break;
      header_.add_title(row);
    }
    if (more.rows.back().number < first_row_) return;
    held_.owners.insert(held_.owners.end(), more.owners.begin(), more.owners.end());
    for (const RowView& row : more.rows) {
      if (row.number < first_row_) continue;
      if (!full()) {
        ++judged_;
        text_bytes_ += row.text_bytes();
      }
      held_.rows.push_back(row);
    }
  }

  bool empty() const { return judged_ == 0; }
  bool full() const { return judged_ == kHeaderLookahead || text_bytes_ > kMostTextBytes; }

  // Leaves the rows under the header.
  Header take_header(const CellRange& window, const SheetRules& rules) {
    Header header = std::move(header_);
    const std::size_t index = find_header(std::span(held_.rows).first(judged_), window, rules, header.findings);
    const RowView& row = held_.rows[index];
    for (const RowView& above : std::span(held_.rows).first(index)) header.add_title(above);
    header.names = names_in(row);
    if (rules.settings.names_first_column)
      name_first_column(std::span(held_.rows).first(judged_).subspan(index + 1), window, header);
    header.row = row.number;
    header.fields = row.fields;
    header.layout = make_layout(header.names, row.number, rules.settings, header.findings, window.first_column);
    held_.rows.erase(held_.rows.begin(), held_.rows.begin() + static_cast<std::ptrdiff_t>(index) + 1);
    return header;
  }
  Rows take_rows() { return std::move(held_); }

 private:
  static constexpr std::int64_t kMostTextBytes = 16 << 20;

  std::uint32_t first_row_;
  Header header_;
  Rows held_;
  std::size_t judged_ = 0;
  std::int64_t text_bytes_ = 0;
};

SheetNotes read_under_found_header(const SheetRows& sheet, const SheetRules& rules,
                                   const std::function<void(Header)>& take_header,
                                   const std::function<void(Rows)>& take_rows) {
  Lookahead lookahead(sheet.window().first_row + rules.settings.header_row - 1);
  bool found = false;
  const auto settle = [&] {
    found = true;
    take_header(lookahead.take_header(sheet.window(), rules));
    if (Rows rest = lookahead.take_rows(); !rest.rows.empty()) take_rows(std::move(rest));
  };
  SheetNotes notes = sheet.read([&](Rows rows) {
    if (found) return take_rows(std::move(rows));
    lookahead.add(rows);
    if (lookahead.full()) settle();
  });
  if (!found && !lookahead.empty()) settle();
  return notes;
}

}  // namespace

Place Header::start_of(const RowTally& rows) const {
  return {.cell = cell_name(rows.first[0], names.empty() ? 0 : names[0].position)};
}

void Header::add_title(const RowView& above) {
  constexpr std::size_t kMostTitles = 10;
  if (titles.size() == kMostTitles) return;
  std::vector<std::string>& texts = titles.emplace_back();
  for (const Cell& cell : above.cells) texts.push_back(cell_text(cell));
  if (texts[0].empty()) titles.pop_back();
}

SheetNotes read_table_rows(const SheetRows& sheet, const SheetRules& rules,
                           const std::function<void(Header)>& take_header, const std::function<void(Rows)>& take_rows) {
  const SheetSettings& settings = rules.settings;
  const auto read = settings.layout.places_header()       ? read_under_placed_header
                    : settings.header == HeaderRule::none ? read_without_header
                                                          : read_under_found_header;
  LaidOutRows laid_out(settings.layout);
  SheetNotes notes = read(sheet, rules, take_header, [&](Rows rows) {
    laid_out.apply(rows);
    if (!rows.rows.empty()) take_rows(std::move(rows));
  });
  laid_out.report(notes.findings);
  return notes;
}

}  // namespace sheaf
