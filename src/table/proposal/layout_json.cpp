#include "table/proposal/layout_json.h"

#include <array>

namespace sheaf {

void to_json(Json& json, const TablePreview& preview) {
  json = {{"columns", Json::array()}, {"rows", Json::array()}};
  for (const Column& column : preview.columns) {
    json["columns"].push_back({{"name", column.name}, {"type", type_name(column.type)}});
  }
  for (const std::vector<PreviewValue>& row : preview.rows) {
    Json& values = json["rows"].emplace_back(Json::array());
    for (const PreviewValue& value : row) values.push_back(value.text ? Json(*value.text) : Json());
  }
}

void to_json(Json& json, const ProposedLayout& proposal) {
  json = {{"description", proposal.words},
          {"settings", proposal.settings},
          {"plain", proposal.is_plain},
          {"row_count", proposal.rows}};
  json.update(Json(proposal.preview));
  json["findings"] = proposal.findings;
}

void to_json(Json& json, const SheetView& view) {
  constexpr std::array kTotals = {"none", "agree", "disagree"};
  json = {{"sheet", view.sheet},       {"sheets_read", view.sheets_read},
          {"cells", Json::array()},    {"merges", Json::array()},
          {"has_more", view.has_more}, {"totals", kTotals.at(static_cast<std::size_t>(view.totals))},
          {"row_count", view.rows}};
  for (const ViewedCell& cell : view.cells) {
    json["cells"].push_back({{"cell", cell_name(cell.row, cell.column)},
                             {"row", cell.row},
                             {"column", cell.column},
                             {"text", cell.text},
                             {"number", cell.is_number},
                             {"bold", cell.bold},
                             {"indent", cell.indent},
                             {"role", role_name(cell.role)}});
  }
  for (const CellRange& merge : view.merges) json["merges"].push_back(range_name(merge));
  json.update(Json(view.preview));
  Json origins = Json::array();
  for (const std::vector<PreviewValue>& row : view.preview.rows) {
    Json& cells = origins.emplace_back(Json::array());
    for (const PreviewValue& value : row) cells.push_back({{"cell", value.cell}, {"headers", value.headers}});
  }
  json["origins"] = std::move(origins);
  json["findings"] = view.findings;
}

}  // namespace sheaf
