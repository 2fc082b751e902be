// The worksheets of an xlsx or xlsb package, and the tables on them.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "formats/containers/index_budget.h"
#include "formats/containers/relationships.h"
#include "formats/containers/table_definition.h"

namespace sheaf {

class SheetParts {
 public:
  // Reads the part with this name, which defines one table.
  using ReadTable = std::optional<TableDefinition> (*)(ZipArchive&, const std::string&);

  SheetParts(ZipArchive& zip, const std::string& workbook_part, ReadTable read_table);

  // Adds the tab that the workbook lists under this relationship, and says so, if it is a worksheet.
  bool add_tab(SheetInfo tab, const std::string& relationship);

  const std::vector<SheetInfo>& sheets() const { return sheets_; }
  const std::string& part_of(std::size_t sheet) const { return parts_.at(sheet); }
  // The name of a part that all sheets use, such as "styles". Some producers list one that they do not write.
  std::optional<std::string> shared_part(std::string_view type) const;

  const std::vector<TableDefinition>& tables_of(std::size_t sheet);
  void add_table_ranges(std::vector<NamedRange>& ranges);

 private:
  bool claim(const std::string& part);

  ZipArchive& zip_;
  Relationships related_;
  ReadTable read_table_;
  std::vector<SheetInfo> sheets_;
  std::vector<std::string> parts_;
  std::set<std::string> claimed_;
  std::map<std::size_t, std::vector<TableDefinition>> tables_;
  IndexBudget table_budget_;
};

}  // namespace sheaf
