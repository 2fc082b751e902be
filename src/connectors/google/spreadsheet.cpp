#include "connectors/google/spreadsheet.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "connectors/json_reply.h"

namespace sheaf {
namespace {

constexpr const char* kSpreadsheetFields =
    "properties(title),namedRanges(name,range),sheets(properties(sheetId,title,hidden,sheetType,"
    "gridProperties(rowCount,columnCount)),merges,rowGroups(range),tables(name,range,rowsProperties(footerColorStyle))"
    ")";

std::uint32_t grid_number(const Json& object, const char* name, std::uint32_t fallback) {
  const auto number = integer_member(object, name);
  return number ? static_cast<std::uint32_t>(std::clamp<std::int64_t>(*number, 0, 1 << 30)) : fallback;
}

// Google counts from zero, leaves the end out, and omits a bound that is open.
CellRange grid_range(const Json& range) {
  const std::uint32_t end_column = grid_number(range, "endColumnIndex", 0);
  return {.first_row = grid_number(range, "startRowIndex", 0) + 1,
          .last_row = grid_number(range, "endRowIndex", CellRange::kOpen),
          .first_column = grid_number(range, "startColumnIndex", 0),
          .last_column = end_column == 0 ? CellRange::kOpen : end_column - 1};
}

SpreadsheetTab tab_of(const Json& sheet, const Json& named_ranges) {
  const Json& properties = member(sheet, "properties");
  const Json& grid = member(properties, "gridProperties");
  const std::string type = text_member(properties, "sheetType");
  SpreadsheetTab tab{.entry = {.id = integer_member(properties, "sheetId").value_or(0),
                               .title = text_member(properties, "title"),
                               .hidden = member(properties, "hidden") == true,
                               .rows = grid_number(grid, "rowCount", 0),
                               .columns = grid_number(grid, "columnCount", 0)},
                     .holds_cells = grid.is_object() && (type.empty() || type == "GRID")};
  if (tab.holds_cells && (tab.entry.rows == 0 || tab.entry.columns == 0)) {
    fail_bad_reply(GoogleClient::kSheets, "a tab without its size");
  }
  for (const Json& merge : array_member(sheet, "merges")) tab.shape.notes.merges.push_back(grid_range(merge));
  for (const Json& group : array_member(sheet, "rowGroups")) {
    const Json& range = member(group, "range");
    const std::uint32_t start = grid_number(range, "startIndex", 0);
    tab.shape.row_groups.push_back({start + 1, std::max(start, grid_number(range, "endIndex", 0))});
  }
  for (const Json* list : {&named_ranges, &array_member(sheet, "tables")}) {
    for (const Json& named : *list) {
      const Json& range = member(named, "range");
      if (!range.is_object() || integer_member(range, "sheetId").value_or(0) != tab.entry.id) continue;
      CellRange cells = grid_range(range);
      // Only its colour tells that a table has a footer.
      if (member(member(named, "rowsProperties"), "footerColorStyle").is_object() && cells.last_row > cells.first_row) {
        tab.shape.notes.totals_rows.push_back({cells.last_row, cells.last_row, cells.first_column, cells.last_column});
        --cells.last_row;
      }
      tab.named_ranges.push_back({.name = text_member(named, "name"), .range = cells});
    }
  }
  return tab;
}

const NamedRange* find_named_range(const SpreadsheetTab& tab, const std::string& name) {
  const std::string wanted = fold_case(trim(name));
  for (const NamedRange& named : tab.named_ranges) {
    if (fold_case(named.name) == wanted) return &named;
  }
  return nullptr;
}

template <class Test>
const SpreadsheetTab* first_tab_that(const Spreadsheet& spreadsheet, Test test) {
  const auto found = std::ranges::find_if(spreadsheet.tabs, test);
  return found == spreadsheet.tabs.end() ? nullptr : &*found;
}

[[noreturn]] void fail_tab(const Spreadsheet& spreadsheet, const std::string& problem, const std::string& advice) {
  std::vector<std::string> titles;
  for (const SpreadsheetTab& tab : spreadsheet.tabs) {
    if (tab.holds_cells) titles.push_back(tab.entry.title);
  }
  fail("tab_not_found", problem,
       titles.empty() ? "It has no tab with cells." : fmt::format("{} The tabs are {}.", advice, list_quoted(titles)),
       {.file = spreadsheet.title});
}

const SpreadsheetTab& tab_meant(const Spreadsheet& spreadsheet, const TabRequest& request) {
  const auto with_id = [&](std::int64_t id) {
    return first_tab_that(spreadsheet, [&](const SpreadsheetTab& tab) { return tab.entry.id == id; });
  };
  if (request.tab_id) {
    if (const SpreadsheetTab* tab = with_id(*request.tab_id)) return *tab;
    fail_tab(spreadsheet, "the tab that was read before has been deleted; a new tab of the same name is another tab.",
             "Restore it from the version history, or choose a tab again in the datasource's settings, and confirm the "
             "change of source.");
  }
  if (!request.tab.empty()) {
    const auto exact = [&](const SpreadsheetTab& tab) { return tab.entry.title == request.tab; };
    const auto alike = [&](const auto& tab) {
      return fold_case(trim(tab.entry.title)) == fold_case(trim(request.tab));
    };
    if (const SpreadsheetTab* tab = first_tab_that(spreadsheet, exact)) return *tab;
    if (const SpreadsheetTab* tab = first_tab_that(spreadsheet, alike)) return *tab;
    fail_tab(spreadsheet, fmt::format("there is no tab {}.", in_quotes(request.tab)), "Correct the setting tab.");
  }
  const auto has_range = [&](const SpreadsheetTab& tab) { return find_named_range(tab, request.range) != nullptr; };
  if (const SpreadsheetTab* tab = first_tab_that(spreadsheet, has_range)) return *tab;
  if (const auto linked = parse_spreadsheet_link(request.spreadsheet).tab_id) {
    if (const SpreadsheetTab* tab = with_id(*linked)) return *tab;
    fail_tab(spreadsheet, fmt::format("there is no tab with the link's gid, {}.", *linked),
             "Copy the link again while the tab is open, or set tab.");
  }
  if (const SpreadsheetTab* tab = first_tab_that(spreadsheet, [](const auto& own) { return own.holds_cells; }))
    return *tab;
  fail_tab(spreadsheet, "there is nothing to read.", "");
}

}  // namespace

Spreadsheet open_spreadsheet(GoogleClient& client, const std::string& id, const std::stop_token& stop) {
  const HttpReply reply = client.get_spreadsheet(id, {{"fields", kSpreadsheetFields}}, stop);
  if (reply.status != 200) client.refuse_spreadsheet(reply, id);
  const Json body = reply_object(GoogleClient::kSheets, reply);
  Spreadsheet spreadsheet{.title = text_member(member(body, "properties"), "title")};
  for (const Json& sheet : array_member(body, "sheets")) {
    spreadsheet.tabs.push_back(tab_of(sheet, array_member(body, "namedRanges")));
  }
  return spreadsheet;
}

std::vector<TabEntry> list_tabs(const ConnectionAccess& access, const std::string& spreadsheet,
                                const std::stop_token& stop) {
  GoogleClient client(access);
  std::vector<TabEntry> entries;
  for (const SpreadsheetTab& tab : open_spreadsheet(client, parse_spreadsheet_link(spreadsheet).id, stop).tabs) {
    if (tab.holds_cells) entries.push_back(tab.entry);
  }
  return entries;
}

const SpreadsheetTab& choose_tab(const Spreadsheet& spreadsheet, const TabRequest& request) {
  const SpreadsheetTab& tab = tab_meant(spreadsheet, request);
  if (!tab.holds_cells) {
    fail_tab(spreadsheet,
             fmt::format("the tab {} is a chart or a view of outside data, with no cells to read.",
                         in_quotes(tab.entry.title)),
             "Choose the tab that holds the table.");
  }
  return tab;
}

std::optional<CellRange> cells_to_fetch(const SpreadsheetTab& tab, const std::string& range) {
  std::optional<CellRange> cells = range.empty() ? CellRange{} : parse_range(range);
  if (const NamedRange* named = cells ? nullptr : find_named_range(tab, range)) cells = named->range;
  if (!cells || cells->first_row > tab.entry.rows || cells->first_column >= tab.entry.columns) return std::nullopt;
  cells->last_row = std::clamp(cells->last_row, cells->first_row, tab.entry.rows);
  cells->last_column = std::clamp(cells->last_column, cells->first_column, tab.entry.columns - 1);
  return cells;
}

}  // namespace sheaf
