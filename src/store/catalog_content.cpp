#include "store/catalog_content.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text.h"

namespace sheaf {
namespace {

constexpr std::size_t kRowsInOneInsert = 200;

// The first two describe the database itself. Without `deliveries`, each destination is written again once the restore
// is resumed, since it may hold a version that is newer than the backup.
constexpr std::array<std::string_view, 10> kTablesLeftBehind = {
    "migrations", "storage",         "deliveries",      "jobs", "workers", "messages", "access_tokens",
    "pauses",     "booked_requests", "sign_in_attempts"};

}  // namespace

CatalogContent::CatalogContent(Database& source, Database& layout) {
  for (const SqlRow& name : layout.run("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid")) {
    if (std::ranges::contains(kTablesLeftBehind, name.text(0))) continue;
    Table& table = tables_.emplace_back(name.text(0));
    for (const SqlRow& column : layout.run("SELECT name, type FROM pragma_table_info($1)", {table.name})) {
      table.columns.push_back(column.text(0));
      table.is_number.push_back(column.text(1) == "BIGINT");
    }
  }
  const Transaction transaction(source);
  for (Table& table : tables_) {
    std::vector<std::string> values;
    values.reserve(table.columns.size());
    for (const std::string& column : table.columns) values.push_back(fmt::format("{0}, {0} IS NULL", column));
    const char* parents_first = table.name == "folders" ? "JOIN folder_paths USING (id) ORDER BY length(prefix)" : "";
    table.rows = source.run(fmt::format("SELECT {} FROM {} {}", join(values, ", "), table.name, parents_first));
  }
}

void CatalogContent::write(Database& target) const {
  Transaction transaction(target);
  for (const Table& table : tables_ | std::views::reverse) target.run("DELETE FROM " + table.name);
  for (const Table& table : tables_) insert_rows(target, table);
  transaction.commit();
}

void CatalogContent::insert_rows(Database& target, const Table& table) {
  for (std::size_t first = 0; first < table.rows.size(); first += kRowsInOneInsert) {
    std::vector<SqlArgument> arguments;
    std::vector<std::string> tuples;
    for (const SqlRow& row : table.rows | std::views::drop(first) | std::views::take(kRowsInOneInsert)) {
      std::vector<std::string> places;
      for (std::size_t column = 0; column < table.columns.size(); ++column) {
        arguments.push_back(row.integer(2 * column + 1) != 0 ? SqlArgument(nullptr)
                            : table.is_number[column]        ? SqlArgument(row.integer(2 * column))
                                                             : SqlArgument(row.text(2 * column)));
        places.push_back(fmt::format("${}", arguments.size()));
      }
      tuples.push_back("(" + join(places, ", ") + ")");
    }
    target.run_with(
        fmt::format("INSERT INTO {} ({}) VALUES {}", table.name, join(table.columns, ", "), join(tuples, ", ")),
        arguments);
  }
}

}  // namespace sheaf
