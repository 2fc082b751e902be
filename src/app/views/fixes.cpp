#include "app/views/fixes.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/permissions.h"
#include "base/glob.h"
#include "base/text.h"
#include "definition/declaration.h"

namespace sheaf {
namespace {

// A list in a fix adds to the one that is there.
Json added_to(const Json& settings, Json edit) {
  for (const auto& [name, value] : edit.items()) {
    const Json held = settings.value(name, Json());
    if (value.is_array() && held.is_array()) value.insert(value.begin(), held.begin(), held.end());
  }
  return edit;
}

Json edits_for(const Json& settings, const Finding& finding) {
  const std::string path = settings.value("path", "");
  const bool has_other_files = !finding.place.file.empty() && (has_wildcard(path) || path.contains('{'));
  Json edits = Json::array();
  for (const Fix& fix : finding.fixes) {
    if (fix.scope == FixScope::file && has_other_files) {
      Json entry = {{"path", literal_pattern(finding.place.file)}};
      entry.update(fix.settings);
      edits.push_back({{"label", fix.label + " in this file"},
                       {"settings", added_to(settings, {{"overrides", Json::array({entry})}})}});
    } else if (fix.scope == FixScope::file || fix.scope == FixScope::datasource) {
      edits.push_back({{"label", fix.label}, {"settings", added_to(settings, fix.settings)}});
    }
  }
  return edits;
}

}  // namespace

Json fixes_for(const Context& context, const std::string& datasource, const Finding& finding) {
  return edits_for(permitted_datasource(context, datasource, Capability::view).settings, finding);
}

Json fixes_for_settings(const Json& settings, const Finding& finding) {
  return edits_for(check_settings(datasource_settings(), settings), finding);
}

}  // namespace sheaf
