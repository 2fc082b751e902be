#include "app/table_text.h"

#include "app/json_object.h"
#include "writers/table_writers.h"

namespace sheaf {

Json column_json(const Column& column) { return {{"name", column.name}, {"type", type_name(column.type)}}; }

Json columns_json(const std::vector<Column>& columns) {
  Json list = Json::array();
  for (const Column& column : columns) list.push_back(column_json(column));
  return list;
}

std::string with_first_rows(Json report, const TableFile* table) {
  report["columns"] = table != nullptr ? columns_json(table->columns()) : Json::array();
  return json_line_with(report, "first_rows", table != nullptr ? first_rows_json(*table, kFirstRows) : "[]");
}

std::string preview_text(const std::string& name, const Preview& preview) {
  Json report = {{"datasource", name},      {"status", has_error(preview.findings) ? "failed" : "succeeded"},
                 {"dry_run", true},         {"expansions", preview.expansions},
                 {"files", Json::array()},  {"files_read", preview.files_read},
                 {"sheets", Json::array()}, {"findings", preview.findings},
                 {"proved", preview.proved}};
  for (const Item& file : preview.files) {
    report["files"].push_back(
        {{"path", file.path}, {"size", file.size}, {"modified_at", format_utc_timestamp(file.modified_at)}});
  }
  for (const SheetInfo& sheet : preview.sheets)
    report["sheets"].push_back({{"name", sheet.name}, {"hidden", sheet.hidden}});
  return with_first_rows(std::move(report), preview.table.get());
}

}  // namespace sheaf
