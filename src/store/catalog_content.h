// A whole catalog as values, to carry it between databases of either kind.
#pragma once

#include <string>
#include <vector>

#include "store/database/database.h"

namespace sheaf {

class CatalogContent {
 public:
  // As `source` is at one moment, without what belongs to running processes. `layout` is any SQLite catalog of the same
  // format, which tells the tables and columns.
  CatalogContent(Database& source, Database& layout);

  // In place of what `target` holds, all or nothing.
  void write(Database& target) const;

 private:
  struct Table {
    std::string name;
    std::vector<std::string> columns;
    std::vector<bool> is_number;
    std::vector<SqlRow> rows;  // For each column its value, then whether it is null.
  };

  static void insert_rows(Database& target, const Table& table);

  std::vector<Table> tables_;  // Each after those that it refers to.
};

}  // namespace sheaf
