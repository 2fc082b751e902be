#include "table/layout_settings.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "cells/a1.h"

namespace sheaf {
namespace {

constexpr std::int64_t kMostHeaderRows = 10;

std::vector<std::string> labels_at(const Json& json, const char* key, const char* setting) {
  std::vector<std::string> labels;
  for (const std::string& text : json.value(key, std::vector<std::string>())) {
    labels.emplace_back(trim(text));
    if (labels.back().empty()) fail_setting(setting, "has an empty item.", "Remove it.");
  }
  return labels;
}

TitleCell parse_title_cell(const std::string& name, const Json& where) {
  TitleCell cell{.name = std::string(trim(name))};
  if (where.is_string()) {
    const auto range = parse_range(trim(where.get_ref<const std::string&>()));
    if (range && range->first_row == range->last_row && range->first_column == range->last_column) {
      cell.row = range->first_row;
      cell.column = range->first_column;
    }
  } else if (where.is_object() && where.size() == 1) {
    const Json checked = check_settings({{.name = "right_of"}, {.name = "below"}}, where);
    cell.way = checked.contains("below") ? TitleCell::Way::below : TitleCell::Way::right_of;
    if (!checked.empty()) cell.label = trim(checked.front().get_ref<const std::string&>());
  }
  if (cell.name.empty() || (cell.row == 0 && cell.label.empty())) {
    fail_setting("cells", fmt::format("does not say which cell the column {} takes.", in_quotes(name)),
                 "Write a cell such as B3, or {right_of: LABEL}, or {below: LABEL}.");
  }
  return cell;
}

// The number of parts that each column's name has.
std::size_t count_levels(const std::string& split, std::uint32_t header_rows) {
  if (split.empty()) return header_rows;
  const RE2 pattern(split, RE2::Quiet);
  if (!pattern.ok() || pattern.NumberOfCapturingGroups() == 0) {
    fail_setting("unpivot",
                 pattern.ok() ? "has a split without a group."
                              : fmt::format("has a split that is no regular expression: {}.", pattern.error()),
                 "Put each part of the name in brackets, as in '(.+) (Actual|Budget)'.");
  }
  return pattern.NumberOfCapturingGroups();
}

Unpivot parse_unpivot(const Json& given, std::uint32_t header_rows) {
  using enum SettingType;
  const Json checked = check_settings({{.name = "keep", .type = text_list},
                                       {.name = "columns", .type = text_list},
                                       {.name = "names", .type = text_list},
                                       {.name = "split"},
                                       {.name = "value"}},
                                      given);
  Unpivot unpivot{labels_at(checked, "keep", "unpivot"), labels_at(checked, "columns", "unpivot"),
                  labels_at(checked, "names", "unpivot"), checked.value("split", ""),
                  std::string(trim(checked.value("value", "")))};
  if (!checked.contains("keep") && unpivot.columns.empty()) {
    fail_setting("unpivot", "does not say which columns become rows.",
                 "List the columns that stay in keep, or those that become rows in columns.");
  }
  const std::size_t levels = count_levels(unpivot.split, header_rows);
  if (unpivot.names.empty()) {
    for (std::size_t level = 1; level <= levels; ++level) {
      unpivot.names.push_back(levels == 1 ? "name" : fmt::format("name_{}", level));
    }
  }
  if (unpivot.names.size() != levels) {
    const auto count = static_cast<std::int64_t>(levels);
    fail_setting(
        "unpivot",
        fmt::format("has {} for {}.", count_of(std::ssize(unpivot.names), "name"),
                    unpivot.split.empty() ? count_of(count, "header row") : count_of(count, "group") + " of split"),
        "List in names one name for each header row or, with split, for each of its groups.");
  }
  const auto value_levels = std::ranges::count(unpivot.names, Unpivot::kValueLevel);
  if (value_levels + (unpivot.value.empty() ? 0 : 1) > 1) {
    fail_setting("unpivot", "names the value columns twice.", "Give either value, or one .value among the names.");
  }
  if (unpivot.value.empty()) unpivot.value = "value";
  return unpivot;
}

}  // namespace

Settings with_layout_settings(Settings others) {
  using enum SettingType;
  const Settings settings = {
      {.name = "transpose",
       .type = boolean,
       .help = "Swap rows and columns, after range and before the header is found.",
       .fallback = "false"},
      {.name = "header_at", .help = "The header starts in the first row that holds this label. It may hold *."},
      {.name = "header_rows",
       .type = integer,
       .help = "How many rows the header has. Without unpivot, the parts of each name are joined by a space.",
       .fallback = "1",
       .least = 1,
       .most = kMostHeaderRows},
      {.name = "stop_at", .help = "The table ends before the first row that starts with this label, if there is one."},
      {.name = "stop_at_gap", .type = boolean, .help = "The table ends at its first empty row.", .fallback = "false"},
      {.name = "cells",
       .type = object,
       .help =
           "Columns that take one cell's value: {period: B3, currency: {right_of: 'Currency:'}, unit: {below: Unit}}."},
      {.name = "sections",
       .type = name_list,
       .help = "Names for the columns that take the headings among the rows, one for each level, outermost first."},
      {.name = "unpivot",
       .type = object,
       .help = "Columns to turn into rows: {keep: [Account], names: [period], value: amount}. It also takes columns, "
               "which lists those that go, and split, a regular expression for their names."},
      {.name = "total_labels",
       .type = text_list,
       .help = "More labels of rows or columns that are totals. Each is checked, and left out."},
      {.name = "skip_labels", .type = text_list, .help = "Labels of rows or columns to leave out unchecked."},
  };
  others.append_range(settings);
  return others;
}

LayoutSettings parse_layout_settings(const Json& checked) {
  LayoutSettings layout{.transpose = checked.value("transpose", false),
                        .header_at = std::string(trim(checked.value("header_at", ""))),
                        .header_rows = checked.value("header_rows", 1U),
                        .stop_at = std::string(trim(checked.value("stop_at", ""))),
                        .stop_at_gap = checked.value("stop_at_gap", false),
                        .sections = labels_at(checked, "sections", "sections"),
                        .total_labels = labels_at(checked, "total_labels", "total_labels"),
                        .skip_labels = labels_at(checked, "skip_labels", "skip_labels")};
  const Json cells = checked.value("cells", Json::object());
  for (const auto& [name, where] : cells.items()) layout.cells.push_back(parse_title_cell(name, where));
  if (const Json unpivot = checked.value("unpivot", Json::object()); !unpivot.empty()) {
    layout.unpivot = parse_unpivot(unpivot, layout.header_rows);
  }
  if (layout.places_header() && equals_ascii_case(checked.value("header", ""), "none")) {
    fail_setting("header", "is none, and header_at or header_rows describes a header.", "Remove one of them.");
  }
  return layout;
}

}  // namespace sheaf
