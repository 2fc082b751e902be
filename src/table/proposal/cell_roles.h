// The role that reading settings give each cell of a sheet.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "table/part.h"
#include "table/sheet/sheet_rows.h"

namespace sheaf {

enum class CellRole : std::uint8_t {
  none,  // The settings do not account for it, or failed before they came to it.
  value,
  header,
  label,
  section,
  title,  // A cell that `cells` takes, or its label.
  total,  // Checked, and left out.
  left_out,
};

const char* role_name(CellRole role);

struct CellRoles {
  // By the row and column that the user sees. A cell that is not here has the role `others`.
  std::map<std::pair<std::uint32_t, std::uint32_t>, CellRole> roles;
  CellRole others = CellRole::none;
  // For each column's position after `transpose`, the cells that name it.
  std::map<std::uint32_t, std::vector<std::string>> header_cells;
};

// `part` is what the sheet gives, and `with_totals` what it gives with its totals kept. Null where that failed.
CellRoles find_roles(const SheetRows& sheet, const SheetRules& rules, const Part* part, const Part* with_totals);

}  // namespace sheaf
