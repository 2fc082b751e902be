#include "history/column_changes.h"

#include <fmt/format.h>

#include <map>

#include "base/text.h"

namespace sheaf {
namespace {

std::map<std::string, std::string> types_by_name(const std::vector<Column>& columns) {
  std::map<std::string, std::string> types;
  for (const auto& [name, type] : columns) {
    types[name] = type.id == TypeId::utc_timestamp ? "timestamp (UTC)" : type_name(type);
  }
  return types;
}

}  // namespace

std::vector<ColumnChange> column_changes(const std::vector<Column>& before, const std::vector<Column>& after) {
  std::map<std::string, std::string> old_types = types_by_name(before);
  std::map<std::string, std::string> new_types = types_by_name(after);
  std::vector<ColumnChange> changes;
  for (const Column& column : before) {
    const std::string& name = column.name;
    if (old_types[name] != new_types[name]) changes.push_back({name, old_types[name], new_types[name]});
  }
  for (const Column& column : after) {
    if (!old_types.contains(column.name)) changes.push_back({column.name, "", new_types[column.name]});
  }
  return changes;
}

bool is_column_change(const Finding& finding) {
  return finding.code == "column_added" || finding.code == "column_removed" || finding.code == "column_retyped";
}

Finding describe_change(const ColumnChange& change, bool refuse) {
  const auto is_number = [](const std::string& type) { return type == "int64" || type == "float64"; };
  const std::string column = "the column " + in_quotes(change.name);
  Finding finding =
      make_warning("column_retyped", fmt::format("{} changes from {} to {}.", column, change.old_type, change.new_type),
                   "To hold it to one type, declare that in column_types.", {.column = change.name});
  if (change.old_type.empty()) {
    finding.code = "column_added";
    finding.message = fmt::format("{} is new, of type {}.", column, change.new_type);
    finding.remedy = "If it is another spelling of an old column, join the two with rename.";
  } else if (change.new_type.empty()) {
    finding.code = "column_removed";
    finding.message = fmt::format("{} is gone.", column);
    finding.remedy = "Check whatever reads this column. If a file now spells it otherwise, use rename.";
  }
  if (is_number(change.old_type) && is_number(change.new_type)) {
    finding.severity = Severity::notice;
  } else if (refuse) {
    finding.severity = Severity::error;
    finding.remedy = "schema_changes is fail. Correct the files, or accept the change.";
    finding.fixes = {accept_fix()};
  }
  return finding;
}

}  // namespace sheaf
