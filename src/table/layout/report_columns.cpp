#include "table/layout/report_columns.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "table/column_keys.h"

namespace sheaf {
namespace {

// The labels of a report often have no name over them. Any other column without one counts if a setting names it.
std::vector<ReportColumn> named_columns(const ReportTop& top, const CellRange& window, const SheetSettings& settings) {
  std::vector<std::string> mentioned = settings.fill_down;
  mentioned.append_range(settings.columns);
  mentioned.append_range(settings.layout.skip_labels);
  for (const auto& [from, to] : settings.rename) mentioned.push_back(from);
  if (settings.layout.unpivot) mentioned.append_range(settings.layout.unpivot->keep);
  std::erase_if(mentioned, [](const std::string& name) { return name.contains('*'); });
  const Labels by_setting(mentioned);

  std::vector<ReportColumn> columns;
  columns.reserve(top.header.size());
  for (const HeaderColumn& column : top.header) {
    columns.push_back({.position = column.position, .name = column.name(), .parts = column.parts});
  }
  for (std::uint32_t position = 0; position < top.filled.size(); ++position) {
    if (!top.filled[position] || std::ranges::binary_search(top.header, position, {}, &HeaderColumn::position))
      continue;
    const std::string name = numbered_column(position, window.first_column);
    if (top.header.empty() || position < top.header[0].position || by_setting.match(name)) {
      columns.push_back({.position = position, .name = name});
    }
  }
  std::ranges::sort(columns, {}, &ReportColumn::position);
  return columns;
}

class UnpivotChoice {
 public:
  UnpivotChoice(const ReportTop& top, const ReportCells& sheet, const SheetSettings& settings)
      : top_(top), sheet_(sheet), settings_(settings), unpivot_(*settings.layout.unpivot) {}

  void apply(std::vector<ReportColumn>& columns) const {
    require_kept(columns);
    const Labels keep(unpivot_.keep);
    const Labels going(unpivot_.columns);
    bool after_values = false;
    for (ReportColumn& column : columns) {
      if (column.use == ColumnUse::skipped) continue;
      const bool goes = going.empty() ? !column.parts.empty() || top_.header.empty() : is_named(column, going);
      if (goes && !is_kept(column, keep)) {
        after_values = true;
      } else if (!keep.empty() && !going.empty() && !column.parts.empty() && !is_kept(column, keep)) {
        column.use = ColumnUse::skipped;
      } else {
        column.use = after_values ? ColumnUse::remark : ColumnUse::label;
      }
    }
    if (!after_values) {
      refuse("unknown_column",
             going.empty() ? "no column is left to become rows" : "no column has a name that unpivot lists in columns",
             columns);
    }
    name_parts(columns);
  }

 private:
  // By its name in the file, its place, or its name after `rename`.
  bool is_kept(const ReportColumn& column, const Labels& keep) const {
    if (is_named(column, keep)) return true;
    const std::string by_place = numbered_column(column.position, sheet_.window().first_column);
    return std::ranges::contains(unpivot_.keep, by_place) ||
           std::ranges::any_of(settings_.rename, [&](const auto& rename) {
             return keep.match(rename.second) && (rename.first == by_place || Labels(rename.first).match(column.name));
           });
  }

  void require_kept(const std::vector<ReportColumn>& columns) const {
    for (const std::string& name : unpivot_.keep) {
      const Labels label(name);
      const auto is_it = [&](const ReportColumn& column) {
        return name.starts_with("column_") || name.contains('*') || is_kept(column, label);
      };
      if (std::ranges::none_of(columns, is_it)) {
        refuse("unknown_column", fmt::format("there is no column {}, which unpivot lists in keep", in_quotes(name)),
               columns);
      }
    }
  }

  [[noreturn]] void refuse(const char* code, const std::string& cause, const std::vector<ReportColumn>& columns) const {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const ReportColumn& column : columns) names.push_back(column.name);
    fail_file(code, fmt::format("{}; the header has {}.", cause, list_quoted(names, 12)),
              "Correct unpivot. If that is not the header, set header_at to a text in its first row.",
              {.cell = columns.empty() ? "" : header_cell(columns[0])});
  }

  std::string header_cell(const ReportColumn& column) const {
    return sheet_.orientation().cell(std::max(top_.header_row, sheet_.window().first_row), column.position);
  }

  void name_parts(std::vector<ReportColumn>& columns) const {
    const RE2 split(unpivot_.split, RE2::Quiet);
    const Labels totals(settings_.layout.total_labels);
    for (ReportColumn& column : columns) {
      if (column.use != ColumnUse::value) continue;
      if (column.parts.empty()) column.parts.emplace_back(part_of(column, column.name));
      if (!unpivot_.split.empty() && !split_name(column, split)) {
        if (!is_named(column, totals) && total_label(column.name) < TotalLabel::within) {
          fail_file("unknown_column",
                    fmt::format("the name {} does not match the split of unpivot.", in_quotes(column.name)),
                    "Correct split, or list the column in keep or in skip_labels.", {.cell = header_cell(column)});
        }
        column.parts = {part_of(column, column.name)};
      }
      column.parts.resize(unpivot_.names.size());
    }
  }

  bool split_name(ReportColumn& column, const RE2& split) const {
    std::vector<absl::string_view> groups(unpivot_.names.size() + 1);
    if (!split.Match(column.name, 0, column.name.size(), RE2::UNANCHORED, groups.data(),
                     static_cast<int>(groups.size()))) {
      return false;
    }
    std::vector<std::optional<HeldCell>> parts;
    for (const std::string_view group : std::span(groups).subspan(1)) parts.push_back(part_of(column, trim(group)));
    column.parts = std::move(parts);
    return true;
  }

  // A piece of the column's name. A year in it is a number, as it would be in a cell of its own.
  std::optional<HeldCell> part_of(const ReportColumn& column, std::string_view text) const {
    if (text.empty()) return std::nullopt;
    const auto number = text.size() <= 9 && text[0] > '0' ? parse_integer(text) : std::nullopt;
    Cell cell = number ? Cell::of_number(static_cast<double>(*number)) : Cell::of_text(text);
    cell.column = static_cast<std::uint16_t>(column.position);
    return HeldCell(cell, std::max(top_.body_row, 2U) - 1);
  }

  const ReportTop& top_;
  const ReportCells& sheet_;
  const SheetSettings& settings_;
  const Unpivot& unpivot_;
};

// By position: how many more of the first cells are figures than words or dates.
std::vector<int> lead_of_figures(const ReportTop& top, const FigureReader& figures) {
  std::vector<int> lead(top.filled.size());
  for (const RowView& row : top.rows.rows) {
    for (const Cell& cell : row.cells) {
      const Family family = family_of(figures.value(cell).shape);
      if (family == Family::number) ++lead[cell.column];
      if (family == Family::date || figures.is_word(cell)) --lead[cell.column];
    }
  }
  return lead;
}

// The labels are the first column, and those that follow it up to the first figures, if there are any.
void choose_labels(std::vector<ReportColumn>& columns, const std::vector<int>& lead) {
  if (columns.empty()) return;
  const auto figures = std::find_if(columns.begin() + 1, columns.end(), [&](const ReportColumn& column) {
    return column.position < lead.size() && lead[column.position] > 0;
  });
  for (ReportColumn& column : std::span(columns.begin(), figures == columns.end() ? columns.begin() + 1 : figures)) {
    if (column.use != ColumnUse::skipped) column.use = ColumnUse::label;
  }
}

}  // namespace

bool is_named(const ReportColumn& column, const Labels& labels) {
  return labels.match(column.name) ||
         std::ranges::any_of(column.parts, [&](const auto& part) { return part && labels.match(part->cell); });
}

ReportColumns::ReportColumns(const ReportTop& top, const ReportCells& sheet, const SheetSettings& settings,
                             const FigureReader& figures)
    : columns_(named_columns(top, sheet.window(), settings)) {
  const Labels skipped(settings.layout.skip_labels);
  const auto skip = [&] {
    for (ReportColumn& column : columns_) {
      if (is_named(column, skipped)) column.use = ColumnUse::skipped;
    }
  };
  skip();
  const std::vector<int> lead = lead_of_figures(top, figures);
  if (settings.layout.unpivot) {
    UnpivotChoice(top, sheet, settings).apply(columns_);
    skip();  // Again, for the parts that `split` has made.
  } else {
    choose_labels(columns_, lead);
  }
  int lead_in_values = 0;
  for (const ReportColumn& column : columns_) {
    uses_.resize(column.position + 1, ColumnUse::unnamed);
    uses_.back() = column.use;
    if (column.use == ColumnUse::value && column.position < lead.size()) lead_in_values += lead[column.position];
  }
  has_figures_ = lead_in_values > 0;
}

std::vector<const ReportColumn*> ReportColumns::used_as(ColumnUse use) const {
  std::vector<const ReportColumn*> found;
  for (const ReportColumn& column : columns_) {
    if (column.use == use) found.push_back(&column);
  }
  return found;
}

void ReportColumns::mark_total(std::uint32_t position) {
  std::ranges::lower_bound(columns_, position, {}, &ReportColumn::position)->use = uses_[position] = ColumnUse::total;
}

}  // namespace sheaf
