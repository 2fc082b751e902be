#pragma once

#include <map>
#include <vector>

#include "formats/containers/index_budget.h"
#include "formats/containers/table_definition.h"
#include "formats/xls/globals.h"
#include "formats/xls/text.h"

namespace sheaf {

// Gathers the definitions of tables from a sheet's records.
class XlsTables {
 public:
  explicit XlsTables(const XlsGlobals& globals) : text_(globals.unicode, globals.code_page) {}

  // Passes over records of other types.
  void read(XlsRecord type, XlsRecords& records);
  const std::vector<TableDefinition>& all() const { return tables_; }

 private:
  XlsText text_;
  std::vector<TableDefinition> tables_;
  std::map<std::uint32_t, std::size_t> by_id_;
  IndexBudget budget_;
};

}  // namespace sheaf
