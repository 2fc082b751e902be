#include "base/finding.h"

#include <algorithm>
#include <utility>

#include "base/json.h"
#include "base/text.h"

namespace sheaf {

NLOHMANN_JSON_SERIALIZE_ENUM(FixScope, {{FixScope::datasource, "datasource"},
                                        {FixScope::file, "file"},
                                        {FixScope::request, "request"},
                                        {FixScope::action, "action"}})

Fix action_fix(std::string label, std::string action, const std::string& name, Json options) {
  if (!name.empty()) options["name"] = name;
  return {std::move(label), std::move(options), FixScope::action, std::move(action)};
}

Fix accept_fix(std::string label) { return {std::move(label), {{"accept", true}}, FixScope::request}; }

Finding Finding::with_fix(std::string label, Json settings, FixScope scope) && {
  return std::move(*this).with_fix({std::move(label), std::move(settings), scope});
}

Finding Finding::with_fix(Fix fix) && {
  fixes.push_back(std::move(fix));
  return std::move(*this);
}

Finding make_error(std::string code, std::string message, std::string remedy, Place place, std::int64_t count) {
  return {Severity::error, std::move(code), std::move(message), std::move(remedy), std::move(place), count};
}

Finding make_warning(std::string code, std::string message, std::string remedy, Place place, std::int64_t count) {
  return {Severity::warning, std::move(code), std::move(message), std::move(remedy), std::move(place), count};
}

Finding make_notice(std::string code, std::string message, std::string remedy, Place place, std::int64_t count) {
  return {Severity::notice, std::move(code), std::move(message), std::move(remedy), std::move(place), count};
}

const char* severity_name(Severity severity) {
  if (severity == Severity::error) return "error";
  return severity == Severity::warning ? "warning" : "notice";
}

bool has_error(const Findings& findings) {
  return std::ranges::any_of(findings, [](const Finding& finding) { return finding.severity == Severity::error; });
}

Findings with_severity(Findings findings, Severity severity) {
  std::erase_if(findings, [&](const Finding& finding) { return finding.severity != severity; });
  return findings;
}

void append(Findings& findings, Findings more) {
  for (Finding& finding : more) findings.push_back(std::move(finding));
}

Finding warning_from(Finding cause, std::string code, std::string message) {
  return {Severity::warning,       std::move(code),        std::move(message),
          std::move(cause.remedy), std::move(cause.place), 0,
          std::move(cause.fixes)};
}

void locate(Findings& findings, const std::string& file, const std::string& sheet) {
  for (Finding& finding : findings) {
    if (finding.place.file.empty()) finding.place.file = file;
    if (finding.place.sheet.empty()) finding.place.sheet = sheet;
  }
}

std::string describe(const Place& place) {
  std::vector<std::string> parts;
  if (!place.file.empty()) parts.push_back(place.file);
  if (!place.sheet.empty()) parts.push_back("sheet " + in_quotes(place.sheet));
  if (!place.cell.empty()) parts.push_back("cell " + place.cell);
  return join(parts, ", ");
}

std::string describe(const Finding& finding) {
  const std::string place = describe(finding.place);
  return place.empty() ? finding.message : place + ": " + finding.message;
}

void to_json(Json& json, const Finding& finding) {
  json = Json::object();
  json["severity"] = severity_name(finding.severity);
  json["code"] = finding.code;
  json["message"] = finding.message;
  json["remedy"] = finding.remedy;
  if (!finding.place.file.empty()) json["file"] = finding.place.file;
  if (!finding.place.sheet.empty()) json["sheet"] = finding.place.sheet;
  if (!finding.place.cell.empty()) json["cell"] = finding.place.cell;
  if (!finding.place.column.empty()) json["column"] = finding.place.column;
  if (finding.count != 0) json["count"] = finding.count;
  if (!finding.missing.is_null()) json["missing"] = finding.missing;
  for (const Fix& fix : finding.fixes) {
    json["fixes"].push_back({{"label", fix.label}, {"settings", fix.settings}, {"scope", fix.scope}});
    if (!fix.action.empty()) json["fixes"].back()["action"] = fix.action;
  }
}

void from_json(const Json& json, Finding& finding) {
  const auto text = [&](const char* key) { return json.value(key, std::string()); };
  for (const Severity severity : {Severity::error, Severity::warning, Severity::notice}) {
    if (text("severity") == severity_name(severity)) finding.severity = severity;
  }
  finding.code = text("code");
  finding.message = text("message");
  finding.remedy = text("remedy");
  finding.place = {text("file"), text("sheet"), text("cell"), text("column")};
  finding.count = json.value("count", std::int64_t{0});
  finding.missing = json.value("missing", Json());
  finding.fixes.clear();
  for (const Json& fix : json.value("fixes", Json::array())) {
    finding.fixes.push_back({fix.at("label"), fix.at("settings"), fix.at("scope"), fix.value("action", "")});
  }
}

std::string json_line(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace sheaf
