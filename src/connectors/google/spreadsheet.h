// What a spreadsheet says of itself, before any cell is fetched.
#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "connectors/google/google_client.h"
#include "connectors/google/grid/spooled_tab.h"

namespace sheaf {

struct SpreadsheetTab {
  TabEntry entry;
  bool holds_cells = true;  // A chart does not, and neither does a preview of outside data.
  TabShape shape;
  std::vector<NamedRange> named_ranges;  // With its tables.
};

struct Spreadsheet {
  std::string title;
  std::vector<SpreadsheetTab> tabs;
};

Spreadsheet open_spreadsheet(GoogleClient& client, const std::string& id, const std::stop_token& stop);

// The tab that the request means. An unknown one is an Error that lists the tabs.
const SpreadsheetTab& choose_tab(const Spreadsheet& spreadsheet, const TabRequest& request);

// The cells of the tab that the setting `range` can need, within the grid. Nothing if it lies beyond.
std::optional<CellRange> cells_to_fetch(const SpreadsheetTab& tab, const std::string& range);

}  // namespace sheaf
