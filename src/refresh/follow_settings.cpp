#include <algorithm>
#include <set>

#include "base/text.h"
#include "refresh/plan.h"

namespace sheaf {

std::vector<std::string> settings_changed_for(const Work& work, const KnownFile& file) {
  // A new release changes the rules too, but nobody has to accept that for the old rows.
  const Json& before = work.previous.shaping;
  const Json& after = work.settings.shaping;
  if (before == after || (file.reading && file.reading->rules == work.settings.rules_for(file.path) &&
                          work.previous.rules == work.settings.reading.common.fingerprint)) {
    return {};
  }
  std::vector<std::string> changed;
  for (const Setting& setting : reading_settings()) {
    const std::string name(setting.name);
    if (before.value(name, Json()) != after.value(name, Json())) changed.push_back(name);
  }
  return changed;
}

bool follow_settings(PlannedPart& planned, const SheetSettings& settings) {
  std::vector<PlannedColumn> followed;
  std::set<std::string> names;
  for (PlannedColumn each : planned.columns) {
    PartColumn& column = each.column;
    const std::string source_key = fold_case(column.source_name);
    column.name = column.source_name;
    for (const auto& [from, to] : settings.rename) {
      if (fold_case(from) == source_key) column.name = to;
    }
    const std::string key = fold_case(column.name);
    const auto is_named = [&](const std::string& name) {
      return fold_case(name) == source_key || fold_case(name) == key;
    };
    if (!settings.columns.empty() && std::ranges::none_of(settings.columns, is_named)) continue;
    if (!names.insert(key).second) return false;
    const auto declared = std::ranges::find_if(settings.column_types, is_named, &Column::name);
    if (declared != settings.column_types.end() && type_name(declared->type) != type_name(column.type)) {
      column.type = declared->type;
      column.digits = false;
    }
    followed.push_back(std::move(each));
  }
  planned.columns = std::move(followed);
  return true;
}

}  // namespace sheaf
