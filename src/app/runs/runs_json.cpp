#include <array>

#include "app/runs/runs.h"

namespace sheaf {
namespace {

void add_outcome(Json& json, const Run& run) {
  json["status"] = status_name(run.status);
  if (run.retry) json["retry"] = true;
  json["version"] = run.version == 0 ? Json() : Json(run.version);
  json["rows"] = run.rows;
  json["files"] = run.files;
  json["findings"] = run.findings;
  if (!run.deliveries.empty()) json["deliveries"] = run.deliveries;
}

void add_unless_empty(Json& json, const char* key, const std::string& text) {
  if (!text.empty()) json[key] = text;
}

Json diff_rows_json(const std::vector<DiffRow>& rows) {
  Json list = Json::array();
  for (const DiffRow& row : rows) {
    Json& json = list.emplace_back(Json{{"file", row.file}});
    add_unless_empty(json, "sheet", row.sheet);
    json["row"] = row.row;
    json["values"] = row.values;
  }
  return list;
}

Json cell_change_json(const CellChange& change) {
  Json json = {{"key", change.key},
               {"column", change.place.column},
               {"old", change.old_value},
               {"new", change.new_value},
               {"file", change.place.file}};
  add_unless_empty(json, "sheet", change.place.sheet);
  add_unless_empty(json, "cell", change.place.cell);
  return json;
}

Json column_change_json(const ColumnChange& change) {
  const char* kind = change.old_type.empty() ? "added" : change.new_type.empty() ? "removed" : "retyped";
  Json json = {{"change", kind}, {"column", change.name}};
  add_unless_empty(json, "old_type", change.old_type);
  add_unless_empty(json, "new_type", change.new_type);
  return json;
}

}  // namespace

const char* change_name(FileChange::Kind kind) {
  constexpr std::array kNames = {"added", "removed", "changed", "renamed"};
  return kNames.at(static_cast<std::size_t>(kind));
}

Json report_json(const RunReport& report) {
  Json json = {{"datasource", report.datasource}};
  add_outcome(json, report.run);
  for (const Finding& finding : report.known) json["findings"].emplace_back(finding)["known"] = true;
  if (report.run.number != 0) json["run"] = report.run.number;
  if (report.run.action == "check") json["expansions"] = report.expansions;
  for (const RunReport& flow : report.flows) json["flows"].push_back(report_json(flow));
  return json;
}

Json run_json(const Run& run) {
  Json json = {{"run", run.number},
               {"id", run.id},
               {"action", run.action},
               {"actor", run.actor},
               {"started_at", format_utc_timestamp(run.started_at)},
               {"finished_at", run.finished_at ? Json(format_utc_timestamp(*run.finished_at)) : Json()}};
  add_outcome(json, run);
  json["known_findings"] = run.known_findings;
  return json;
}

Json run_details_json(const RunDetails& details) {
  Json json = run_json(details.run);
  Json& files = json["used_files"] = Json::array();
  for (const UsedFile& file : details.files) {
    files.push_back({{"file", file.path}, {"tag", file.tag}, {"modified_at", format_utc_timestamp(file.modified_at)}});
  }
  return json;
}

Json diff_json(const Diff& diff) {
  Json files = Json::array();
  for (const FileChange& change : diff.files) {
    files.push_back({{"change", change_name(change.kind)}, {"file", change.path}});
    add_unless_empty(files.back(), "old_file", change.old_path);
  }
  Json columns = Json::array();
  for (const ColumnChange& change : diff.columns) columns.push_back(column_change_json(change));
  Json cells = Json::array();
  for (const CellChange& change : diff.cells) cells.push_back(cell_change_json(change));
  return {{"from", diff.from},
          {"to", diff.to},
          {"files", files},
          {"columns", columns},
          {"rows", {{"added", diff.rows_added}, {"removed", diff.rows_removed}, {"changed", diff.rows_changed}}},
          {"cells_changed", diff.cells_changed},
          {"cells", cells},
          {"added_rows", diff_rows_json(diff.added)},
          {"removed_rows", diff_rows_json(diff.removed)},
          {"findings", diff.findings}};
}

}  // namespace sheaf
