#include "formats/containers/sheet_parts.h"

#include <utility>

#include "base/text.h"
#include "formats/containers/damage.h"

namespace sheaf {

SheetParts::SheetParts(ZipArchive& zip, const std::string& workbook_part, ReadTable read_table)
    : zip_(zip), related_(zip, workbook_part), read_table_(read_table) {}

bool SheetParts::add_tab(SheetInfo tab, const std::string& relationship) {
  if (relationship.empty()) return false;  // A module of macros, listed as a sheet.
  const Relationship* part = related_.with_id(relationship);
  if (part == nullptr) fail_damaged("the sheet " + in_quotes(tab.name) + " is listed but missing");
  if (part->type != "worksheet") return false;
  if (!claim(part->target)) fail_damaged("two of its sheets are stored in one place");
  sheets_.push_back(std::move(tab));
  parts_.push_back(part->target);
  return true;
}

std::optional<std::string> SheetParts::shared_part(std::string_view type) const {
  const Relationship* part = related_.of_type(type);
  if (part == nullptr || !zip_.contains(part->target)) return std::nullopt;
  return part->target;
}

const std::vector<TableDefinition>& SheetParts::tables_of(std::size_t sheet) {
  if (const auto known = tables_.find(sheet); known != tables_.end()) return known->second;
  std::vector<TableDefinition> tables;
  const Relationships related(zip_, part_of(sheet));
  for (const Relationship& part : related.all()) {
    if (part.type != "table" || !zip_.contains(part.target) || !claim(part.target)) continue;
    if (auto table = read_table_(zip_, part.target)) {
      table_budget_.spend(table->name.size());
      tables.push_back(std::move(*table));
    }
  }
  return tables_[sheet] = std::move(tables);
}

void SheetParts::add_table_ranges(std::vector<NamedRange>& ranges) {
  for (std::size_t sheet = 0; sheet < sheets_.size(); ++sheet) {
    for (const TableDefinition& table : tables_of(sheet)) ranges.push_back({table.name, sheet, table.without_totals()});
  }
}

// A part counts once towards the limit on unpacked bytes, so it must not be read under a thousand names.
bool SheetParts::claim(const std::string& part) { return claimed_.insert(ascii_lower(part)).second; }

}  // namespace sheaf
