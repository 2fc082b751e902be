#include "table/sheet/sheet_choice.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/glob.h"
#include "base/text.h"
#include "table/doubts.h"
#include "table/sheet/wording.h"

namespace sheaf {
namespace {

using Sheets = std::vector<SheetInfo>;

template <class Keep>
std::vector<std::string> sheet_names(const Sheets& sheets, Keep keep) {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < sheets.size(); ++index) {
    if (keep(index)) names.push_back(sheets[index].name);
  }
  return names;
}

ChosenSheet default_sheet(const Sheets& sheets, const SheetSettings& settings) {
  if (!settings.first_visible_sheet && !settings.skip_hidden) return {};
  const auto visible = std::ranges::find(sheets, false, &SheetInfo::hidden);
  ChosenSheet chosen{visible == sheets.end() ? 0 : static_cast<std::size_t>(visible - sheets.begin())};
  if (!settings.first_visible_sheet) return chosen;
  const auto others = sheet_names(sheets, [&](std::size_t index) { return index != chosen.index; });
  if (!others.empty()) {
    chosen.findings.push_back(make_notice("other_sheets",
                                          fmt::format("read the first {}sheet, and passed over {}.",
                                                      chosen.index > 0 ? "visible " : "", list_quoted(others)),
                                          R"(Set sheet to read another, or to "*" to stack them all.)", {},
                                          std::ssize(others)));
  }
  return chosen;
}

std::vector<ChosenSheet> named_sheets(const Sheets& sheets, const SheetSettings& settings) {
  const std::string& wanted = settings.sheet;
  const bool pattern = wanted.contains('*');
  std::vector<ChosenSheet> chosen;
  for (std::size_t index = 0; index < sheets.size(); ++index) {
    const std::string& name = sheets[index].name;
    if (pattern) {
      if (wildcard_match(wanted, name) && !(settings.skip_hidden && sheets[index].hidden)) chosen.push_back({index});
    } else if (name == wanted) {
      return {{index}};
    } else if (fold_case(trim(name)) == fold_case(trim(wanted))) {
      chosen.push_back({index});
    }
  }
  if (chosen.size() == 1 || (pattern && !chosen.empty())) return chosen;
  const auto names = sheet_names(sheets, [](std::size_t) { return true; });
  fail_file("unknown_sheet",
            fmt::format("no sheet {} {}; the workbook has {}.", pattern ? "matches" : "is named", in_quotes(wanted),
                        list_quoted(names, 50)),
            suggestion(wanted, names) + "Set sheet to one of them, or rename the sheet in the file.");
}

// A name can be defined once for each sheet, and `sheet` then says which is meant.
std::vector<ChosenSheet> named_ranges(Workbook& workbook, const SheetSettings& settings) {
  const Sheets& sheets = workbook.sheets();
  const bool any_sheet = settings.sheet.empty() || workbook.delimiter();
  const std::vector<ChosenSheet> allowed = any_sheet ? std::vector<ChosenSheet>() : named_sheets(sheets, settings);
  std::vector<ChosenSheet> chosen;
  std::vector<std::string> names;
  for (const NamedRange& named : workbook.named_ranges()) {
    if (!any_sheet && !std::ranges::contains(allowed, named.sheet, &ChosenSheet::index)) continue;
    names.push_back(named.name);
    if (fold_case(named.name) == fold_case(settings.range)) chosen.push_back({named.sheet, named.range});
  }
  if (chosen.empty()) {
    fail_file("unknown_range",
              fmt::format("{} is neither cells such as A1:F500 nor a named range or table{}; there {}.",
                          in_quotes(settings.range), any_sheet ? "" : " on sheet " + in_quotes(settings.sheet),
                          names.empty() ? "are none" : (names.size() == 1 ? "is " : "are ") + list_quoted(names)),
              suggestion(settings.range, names) + "Correct range.");
  }
  std::ranges::stable_sort(chosen, {}, &ChosenSheet::index);
  const bool repeats = std::ranges::adjacent_find(chosen, {}, &ChosenSheet::index) != chosen.end();
  if (chosen.size() > 1 && (repeats || !settings.sheet.contains('*'))) {
    const auto on = sheet_names(
        sheets, [&](std::size_t index) { return std::ranges::contains(chosen, index, &ChosenSheet::index); });
    fail_file("unknown_range",
              fmt::format("the name {} is defined more than once, on {}.", in_quotes(settings.range), list_quoted(on)),
              "Set sheet to the one that you mean, or give range as cells.");
  }
  return chosen;
}

}  // namespace

std::optional<Finding> moved_sheet(const Workbook& workbook, const SheetSettings& settings,
                                   const std::string& last_sheet) {
  const Sheets& sheets = workbook.sheets();
  const bool by_place = settings.sheet.empty() && (settings.range.empty() || parse_range(settings.range));
  if (!by_place || last_sheet.empty() || !std::ranges::contains(sheets, last_sheet, &SheetInfo::name))
    return std::nullopt;
  const std::string& first = sheets[default_sheet(sheets, settings).index].name;
  if (first == last_sheet) return std::nullopt;
  Finding doubt =
      make_error("sheet_moved",
                 fmt::format("the first sheet is now {}. The one that was read last time, {}, is still there.",
                             in_quotes(first), in_quotes(last_sheet)),
                 "Set sheet to the one that you mean. To read whichever is first, add sheet_moved to accept_findings.");
  doubt.fixes = {{fmt::format("Go on reading {}", in_quotes(last_sheet)), {{"sheet", last_sheet}}},
                 {fmt::format("Read {}", in_quotes(first)), {{"sheet", first}}},
                 accepting("Read whichever is first", "sheet_moved")};
  return doubt;
}

std::optional<Finding> hidden_sheet(const Workbook& workbook, std::size_t index, const SheetSettings& settings) {
  const Sheets& sheets = workbook.sheets();
  const bool is_named =
      settings.sheet.empty() ? !settings.range.empty() && !parse_range(settings.range) : !settings.sheet.contains('*');
  if (is_named || !sheets[index].hidden || std::ranges::all_of(sheets, &SheetInfo::hidden)) return std::nullopt;
  Finding doubt = make_error("hidden_sheet", "this sheet is hidden, so it may not be meant to be read.",
                             "Set sheet to the name of the one that you mean.");
  doubt.fixes = {{"Leave out what is hidden", {{"hidden", "skip"}}}, accepting("Read it all the same", "hidden_sheet")};
  return doubt;
}

std::optional<Finding> cover_sheet(const Workbook& workbook, std::size_t index) {
  const Sheets& sheets = workbook.sheets();
  const auto others = sheet_names(sheets, [&](std::size_t other) { return other != index && !sheets[other].hidden; });
  if (others.empty() || !is_cover_name(sheets[index].name)) return std::nullopt;
  Finding doubt = make_error(
      "cover_sheet",
      fmt::format("the first sheet looks like a cover, not a table. The workbook also has {}.", list_quoted(others)),
      "Set sheet to the one that you mean.");
  doubt.fixes = {{fmt::format("Read {}", in_quotes(others[0])), {{"sheet", others[0]}}},
                 accepting("Read the first sheet", "cover_sheet")};
  return doubt;
}

std::vector<ChosenSheet> choose_sheets(Workbook& workbook, const SheetSettings& settings) {
  const Sheets& sheets = workbook.sheets();
  if (sheets.empty()) fail_file("empty_sheet", "the workbook has no worksheet.", "Check that this is the right file.");
  const std::optional<CellRange> range = settings.range.empty() ? CellRange() : parse_range(settings.range);
  if (!range) return named_ranges(workbook, settings);
  std::vector<ChosenSheet> chosen = settings.sheet.empty() || workbook.delimiter()
                                        ? std::vector{default_sheet(sheets, settings)}
                                        : named_sheets(sheets, settings);
  for (ChosenSheet& sheet : chosen) sheet.range = *range;
  return chosen;
}

}  // namespace sheaf
