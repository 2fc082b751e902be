#include "app/datasources/hidden_inputs.h"

#include <algorithm>

#include "app/permissions.h"
#include "base/text.h"

namespace sheaf {

HiddenInputs::HiddenInputs(const Context& context, const Datasource& datasource) {
  const std::set<std::string> ids =
      context.user().administrator ? std::set<std::string>() : datasource.definition.input_ids();
  if (ids.empty()) return;
  // SQL goes on using the name that an input had when it was saved.
  std::vector<Json> bindings = {datasource.settings.value(kInputIds, Json::object())};
  for (const Json& rule : datasource.definition.contract) {
    if (rule.contains("inputs")) bindings.push_back(rule["inputs"]);
  }
  for (const Datasource& input : context.catalog().datasources_by_id({ids.begin(), ids.end()})) {
    if (can_see(context, input)) continue;
    names_.push_back(input.name);
    paths_.push_back(ascii_lower(input.name));
    for (const Json& binding : bindings) {
      for (const auto& [name, id] : binding.items()) {
        if (id == input.id) paths_.push_back(ascii_lower(name));
      }
    }
  }
  // A name without a folder tells no place, and may be any common word.
  std::erase_if(paths_, [](const std::string& path) { return !path.contains('/'); });
  std::ranges::sort(paths_, std::greater(), [](const std::string& path) { return path.size(); });
}

void HiddenInputs::hide(Json& report) const {
  if (report.is_structured()) {
    for (Json& part : report) hide(part);
  }
  if (!report.is_string()) return;
  for (const std::string& path : paths_) {
    const auto& text = report.get_ref<const std::string&>();
    const std::string lower = ascii_lower(text);
    std::string shown;
    std::size_t done = 0;
    for (std::size_t at = lower.find(path); at != std::string::npos; at = lower.find(path, done)) {
      shown += text.substr(done, at - done) + kHiddenPath;
      done = at + path.size();
    }
    report = shown + text.substr(done);
  }
}

void HiddenInputs::hide(Findings& findings) const {
  if (empty()) return;
  Json json = findings;
  hide(json);
  findings = json.get<Findings>();
}

Json HiddenInputs::shown_settings(Json settings) const {
  if (empty()) return settings;
  const auto is_hidden = [&](const Json& name) { return std::ranges::contains(names_, name.get<std::string>()); };
  if (settings.contains("sql")) hide(settings["sql"]);
  const Json inputs = settings.value("inputs", Json::object());
  settings.erase("inputs");
  for (const auto& [table, name] : inputs.items()) {
    if (!is_hidden(name)) settings["inputs"][table] = name;
  }
  if (!settings.contains("contract")) return settings;
  for (Json& rule : settings["contract"]) {
    if (rule.contains("sql")) hide(rule["sql"]);
    if (rule.contains("datasource") && is_hidden(rule["datasource"])) rule["datasource"] = kHiddenPath;
  }
  return settings;
}

}  // namespace sheaf
