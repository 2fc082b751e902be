// Finds the tables on a sheet: where each one's header starts and ends, and where its rows end.
#pragma once

#include <vector>

#include "base/json.h"
#include "table/proposal/grid.h"

namespace sheaf::proposal {

// All are indexes of the grid's rows.
struct Frame {
  std::size_t title = 0;   // The first row after the table before it.
  std::size_t header = 0;  // Equal to `body` where there is no header.
  std::size_t body = 0;
  std::size_t end = 0;
  Json settings = Json::object();  // Those that place it.
  double weight = 1;               // How likely it is that this is the table that the user wants.
  bool takes_all = false;          // It runs on over what looks like other tables.
};

// As the setting `range` spells it. Its last row and column may be open.
std::string range_setting(const CellRange& range);

// The likeliest first. The header settings that the user gave bind them.
std::vector<Frame> find_frames(const Grid& grid, const SheetSettings& settings, const Json& given);

// For tables that stand side by side, a `range` for each. Otherwise nothing.
std::vector<std::string> side_by_side(const Grid& grid);

}  // namespace sheaf::proposal
