#pragma once

// The columns of a list as those of a table. Empty fields are left out of the items, so only these tell what there is.

#include <string>
#include <vector>

#include "base/json.h"
#include "table/column_type.h"

namespace sheaf {

struct ListColumn {
  enum class Origin { field, lookup_id, item_id, created_by, modified_by };

  Column column;      // Under the name that SharePoint shows.
  std::string field;  // The internal name, which stays when the column is renamed.
  Origin origin = Origin::field;
  bool is_lookup = false;  // People are looked up too.
  bool is_multiple = false;
  bool is_calculated = false;
};

// From Graph's columnDefinitions: the ID, then what users see. SharePoint's own plumbing is left out.
std::vector<ListColumn> list_columns(const std::vector<Json>& definitions);

}  // namespace sheaf
