#include "table/sheet/header_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "cells/a1.h"
#include "table/column_keys.h"
#include "table/layout/labels.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

// Finds the columns of a header among the keys of the settings.
class HeaderKeys {
 public:
  HeaderKeys(std::vector<HeaderName> names, const SheetSettings& settings, std::uint32_t first_column)
      : names_(std::move(names)), settings_(settings), first_column_(first_column) {
    for (const HeaderName& name : names_) folded_.insert(fold_case(name.text));
    add_unnamed(keys_of(settings.rename));
    add_unnamed(settings.columns);
  }

  template <class Pairs>
  static std::vector<std::string> keys_of(const Pairs& pairs) {
    std::vector<std::string> keys;
    keys.reserve(pairs.size());
    for (const auto& [key, value] : pairs) keys.push_back(key);
    return keys;
  }
  ColumnKeys index(const std::vector<std::string>& keys,
                   ColumnKeys::Patterns patterns = ColumnKeys::Patterns::no) const {
    return {keys, folded_, patterns};
  }
  std::optional<std::size_t> find(const ColumnKeys& keys, const LayoutColumn& column) const {
    return keys.find(column.name, column.source_name, column.position - first_column_ + 1);
  }

  std::vector<LayoutColumn> renamed_columns() const {
    const ColumnKeys renames = index(keys_of(settings_.rename));
    std::vector<LayoutColumn> columns;
    for (const auto& [text, position, cells] : names_) {
      LayoutColumn& column = columns.emplace_back(LayoutColumn{text, text, position});
      column.cells = cells;
      if (const auto rename = find(renames, column)) column.name = settings_.rename[*rename].second;
    }
    return columns;
  }

 private:
  // column_N also stands for a column that has no name, among the named ones or just after them.
  void add_unnamed(const std::vector<std::string>& keys) {
    for (const std::string& key : keys) {
      const auto number = column_number(key);
      if (!number || names_.empty() || folded_.contains(ascii_lower(key))) continue;
      const std::uint32_t position = first_column_ + *number - 1;
      if (std::ranges::contains(names_, position, &HeaderName::position)) continue;
      // The names are not sorted: title cells and sections come first, with positions beyond the others.
      const auto is_before = [&](const HeaderName& name) { return name.position < position; };
      const auto place = std::find_if(names_.rbegin(), names_.rend(), is_before).base();
      if (place != names_.end() || position == names_.back().position + 1)
        names_.insert(place, {ascii_lower(key), position});
    }
  }

  std::vector<HeaderName> names_;
  const SheetSettings& settings_;
  std::uint32_t first_column_;
  std::set<std::string> folded_;
};

void keep_wanted(const HeaderKeys& header, const SheetSettings& settings, Layout& layout) {
  const ColumnKeys wanted = header.index(settings.columns);
  std::multimap<std::size_t, LayoutColumn> kept;
  for (LayoutColumn& column : layout.columns) {
    if (const auto order = header.find(wanted, column)) {
      kept.emplace(*order, std::move(column));
    } else {
      layout.left_out.push_back(column.source_name);
    }
  }
  layout.columns.clear();
  for (auto& [order, column] : kept) layout.columns.push_back(std::move(column));
  layout.slot_beyond = Layout::kLeftOut;
}

void apply_column_settings(const HeaderKeys& header, const SheetSettings& settings, Layout& layout) {
  const ColumnKeys types = header.index(HeaderKeys::keys_of(settings.column_types), ColumnKeys::Patterns::yes);
  const ColumnKeys formats = header.index(HeaderKeys::keys_of(settings.date_formats), ColumnKeys::Patterns::yes);
  const ColumnKeys filled = header.index(settings.fill_down);
  for (LayoutColumn& column : layout.columns) {
    if (settings.all_text) column.declared = {TypeId::text};
    if (const auto format = header.find(formats, column)) {
      column.date_pattern = settings.date_formats[*format].second.text;
      column.declared = {settings.date_formats[*format].second.type};
    }
    if (const auto type = header.find(types, column)) {
      // A pattern for many columns does not undo the date format of one of them.
      const Column& declared = settings.column_types[*type];
      if (column.date_pattern.empty() || !declared.name.contains('*')) column.declared = declared.type;
    }
    column.fill_down = header.find(filled, column).has_value();
    column.hint = name_hint(column.name);
    if (column.hint == NameHint{} && column.source_name != column.name) column.hint = name_hint(column.source_name);
  }
}

// Where a layout has moved the column, its position is not the sheet's.
std::string name_cell(const LayoutColumn& column, std::uint32_t row) {
  return column.cell(row * (column.cells ? column.cells->per_row : 1));
}

Finding repeated_name(const std::vector<const LayoutColumn*>& same, std::uint32_t row) {
  if (same[0]->cells || same[1]->cells) {
    return make_error("repeated_name",
                      fmt::format("the layout gives {} columns the name {}.", same.size(), in_quotes(same[0]->name)),
                      "Give each a name of its own: in cells, sections or unpivot, in the file, or with rename.",
                      {.cell = name_cell(*same[1], row), .column = same[0]->name}, std::ssize(same));
  }
  std::vector<std::string> letters;
  letters.reserve(same.size());
  for (const LayoutColumn* column : same) letters.push_back(column_letters(column->position));
  const bool by_rename = fold_case(same[0]->source_name) != fold_case(same[1]->source_name);
  return make_error(
      "repeated_name",
      fmt::format("columns {} have the same name, {}{}.", list_some(letters), in_quotes(same[0]->name),
                  by_rename ? ", after rename" : ""),
      by_rename ? "Change rename, so that each column has a name of its own."
                : "Give each column a name of its own, in the file or with rename, which takes column_3 for the "
                  "third column. Or leave them out with columns or range.",
      {.cell = cell_name(row, same[1]->position), .column = same[0]->name}, std::ssize(same));
}

void check_names(const Layout& layout, std::uint32_t row, const SheetSettings& settings) {
  const ColumnKeys reserved(settings.reserved_names, {});
  std::map<std::string, std::vector<const LayoutColumn*>> by_name;
  Findings errors;
  for (const LayoutColumn& column : layout.columns) {
    by_name[fold_case(column.name)].push_back(&column);
    if (!reserved.find(column.name, column.name, 0)) continue;
    errors.push_back(make_error(
        "reserved_name",
        fmt::format("{} is named {}, as a column that Sheaf adds is.",
                    column.cells ? "a column" : "column " + column_letters(column.position), in_quotes(column.name)),
        "Give it another name, in the file or with rename.", {.cell = name_cell(column, row), .column = column.name}));
  }
  std::vector<const std::vector<const LayoutColumn*>*> repeats;
  for (const LayoutColumn& column : layout.columns) {
    const auto& same = by_name.at(fold_case(column.name));
    if (same.size() > 1 && same[0] == &column) repeats.push_back(&same);
  }
  if (!repeats.empty()) errors.push_back(repeated_name(*repeats[0], row));
  if (repeats.size() > 1) {
    errors.back().message += fmt::format(" The same goes for {}.", count_of(std::ssize(repeats) - 1, "other name"));
  }
  if (!errors.empty()) throw Error(Failure::bad_file, std::move(errors));
}

}  // namespace

std::vector<HeaderName> names_in(const RowView& header) {
  std::vector<HeaderName> names;
  for (const Cell& cell : header.cells) {
    std::string name(trim(cell_text(cell)));
    if (!name.empty()) names.push_back({std::move(name), cell.column});
  }
  return names;
}

bool has_wanted_columns(const RowView& row, const SheetSettings& settings) {
  if (settings.columns.empty()) return false;
  const HeaderKeys header(names_in(row), settings, 0);
  // Every row has a third column, so only names tell which row is the header.
  const ColumnKeys wanted(settings.columns, {});
  const auto found = std::ranges::count_if(header.renamed_columns(), [&](const LayoutColumn& column) {
    return !column_number(column.source_name) && wanted.find(column.name, column.source_name, 0);
  });
  return 2 * found > std::ssize(settings.columns);
}

Layout make_layout(const std::vector<HeaderName>& names, std::uint32_t row, const SheetSettings& settings,
                   Findings& findings, std::uint32_t first_column) {
  const HeaderKeys header(names, settings, first_column);
  Layout layout{.columns = header.renamed_columns()};
  std::size_t width = 0;
  for (const LayoutColumn& column : layout.columns) width = std::max<std::size_t>(width, column.position + 1);
  const Labels skip_labels(settings.layout.skip_labels);
  std::vector<std::uint32_t> skipped;
  std::erase_if(layout.columns, [&](const LayoutColumn& column) {
    const bool is_skipped = !column.cells && skip_labels.match(column.source_name);
    if (is_skipped) skipped.push_back(column.position);
    return is_skipped;
  });
  if (!settings.columns.empty()) keep_wanted(header, settings, layout);
  if (layout.columns.empty() && !layout.left_out.empty()) {
    fail_file("unknown_column",
              fmt::format("none of the columns that the setting columns names is here; the header has {}.",
                          list_quoted(layout.left_out)),
              "Correct columns, or map this file's names to them with rename.",
              {.cell = name_cell({.position = names[0].position, .cells = names[0].cells}, row)});
  }
  if (!layout.left_out.empty()) {
    findings.push_back(make_notice(
        "columns_left_out", fmt::format("left out {}, which columns does not list.", list_quoted(layout.left_out)),
        "Add to columns those that you need.", {}, std::ssize(layout.left_out)));
  }
  check_names(layout, row, settings);

  apply_column_settings(header, settings, layout);
  layout.slots.assign(width, layout.slot_beyond);
  for (const std::uint32_t position : skipped) layout.slots[position] = Layout::kLeftOut;
  for (std::size_t slot = 0; slot < layout.columns.size(); ++slot)
    layout.slots[layout.columns[slot].position] = static_cast<std::int32_t>(slot);
  return layout;
}

}  // namespace sheaf
