#include "table/sheet/header_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "cells/a1.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

// Finds a column in a setting's list, by its name in the file or by its new one.
class NameIndex {
 public:
  template <class Items, class Name = std::identity>
  explicit NameIndex(const Items& items, Name name = {}) {
    for (std::size_t index = 0; index < items.size(); ++index) indexes_.emplace(fold_case(name(items[index])), index);
  }

  std::optional<std::size_t> find(const std::string& name) const {
    const auto found = indexes_.empty() ? indexes_.end() : indexes_.find(fold_case(name));
    return found == indexes_.end() ? std::nullopt : std::optional(found->second);
  }
  std::optional<std::size_t> find(const LayoutColumn& column) const {
    return find(column.name).or_else([&] { return find(column.source_name); });
  }

 private:
  std::map<std::string, std::size_t> indexes_;
};

std::vector<LayoutColumn> renamed_columns(const std::vector<HeaderName>& names, const SheetSettings& settings) {
  const NameIndex renames(settings.rename, [](const auto& pair) { return pair.first; });
  std::vector<LayoutColumn> columns;
  for (const auto& [text, position] : names) {
    const auto rename = renames.find(text);
    columns.push_back({rename ? settings.rename[*rename].second : text, text, position});
  }
  return columns;
}

void keep_wanted(const SheetSettings& settings, Layout& layout) {
  const NameIndex wanted(settings.columns);
  std::multimap<std::size_t, LayoutColumn> kept;
  for (LayoutColumn& column : layout.columns) {
    if (const auto order = wanted.find(column)) {
      kept.emplace(*order, std::move(column));
    } else {
      layout.left_out.push_back(column.source_name);
    }
  }
  layout.columns.clear();
  for (auto& [order, column] : kept) layout.columns.push_back(std::move(column));
  layout.slot_beyond = Layout::kLeftOut;
}

Finding repeated_name(const std::vector<const LayoutColumn*>& same, std::uint32_t row) {
  std::vector<std::string> letters;
  letters.reserve(same.size());
  for (const LayoutColumn* column : same) letters.push_back(column_letters(column->position));
  const bool by_rename = fold_case(same[0]->source_name) != fold_case(same[1]->source_name);
  return make_error("repeated_name",
                    fmt::format("columns {} have the same name, {}{}.", list_some(letters), in_quotes(same[0]->name),
                                by_rename ? ", after rename" : ""),
                    by_rename ? "Change rename, so that each column has a name of its own."
                              : "Give each column a name of its own, or leave them out with columns or range.",
                    {.cell = cell_name(row, same[1]->position), .column = same[0]->name}, std::ssize(same));
}

void check_names(const Layout& layout, std::uint32_t row, const SheetSettings& settings) {
  const NameIndex reserved(settings.reserved_names);
  std::map<std::string, std::vector<const LayoutColumn*>> by_name;
  Findings errors;
  for (const LayoutColumn& column : layout.columns) {
    by_name[fold_case(column.name)].push_back(&column);
    if (!reserved.find(column.name)) continue;
    errors.push_back(make_error("reserved_name",
                                fmt::format("column {} is named {}, as a column that Sheaf adds is.",
                                            column_letters(column.position), in_quotes(column.name)),
                                "Give it another name, in the file or with rename.",
                                {.cell = cell_name(row, column.position), .column = column.name}));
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
  const NameIndex wanted(settings.columns);
  const auto found = std::ranges::count_if(renamed_columns(names_in(row), settings),
                                           [&](const LayoutColumn& column) { return wanted.find(column).has_value(); });
  return 2 * found > std::ssize(settings.columns);
}

Layout make_layout(const std::vector<HeaderName>& names, std::uint32_t row, const SheetSettings& settings,
                   Findings& findings) {
  Layout layout{.columns = renamed_columns(names, settings)};
  if (!settings.columns.empty()) keep_wanted(settings, layout);
  if (layout.columns.empty() && !layout.left_out.empty()) {
    fail_file("unknown_column",
              fmt::format("none of the columns that the setting columns names is here; the header has {}.",
                          list_quoted(layout.left_out)),
              "Correct columns, or map this file's names to them with rename.",
              {.cell = cell_name(row, names[0].position)});
  }
  if (!layout.left_out.empty()) {
    findings.push_back(make_notice(
        "columns_left_out", fmt::format("left out {}, which columns does not list.", list_quoted(layout.left_out)),
        "Add to columns those that you need.", {}, std::ssize(layout.left_out)));
  }
  check_names(layout, row, settings);

  const NameIndex types(settings.column_types, [](const Column& column) { return column.name; });
  const NameIndex filled(settings.fill_down);
  layout.slots.assign(names.empty() ? 0 : names.back().position + 1, layout.slot_beyond);
  for (std::size_t slot = 0; slot < layout.columns.size(); ++slot) {
    LayoutColumn& column = layout.columns[slot];
    if (const auto type = types.find(column)) column.declared = settings.column_types[*type].type;
    column.fill_down = filled.find(column).has_value();
    layout.slots[column.position] = static_cast<std::int32_t>(slot);
  }
  return layout;
}

}  // namespace sheaf
