#include "table/part.h"

#include <stdexcept>

#include "base/json.h"
#include "cells/a1.h"

namespace sheaf {
namespace {

// A manifest holds every column of every file, so a column is an array, and not an object that repeats its keys.
Json column_json(const PartColumn& column) {
  Json json = Json::array();
  json.push_back(column.name);
  json.push_back(column.source_name);
  json.push_back(column.position);
  json.push_back(exact_type_name(column.type));
  json.push_back(column.digits);
  json.push_back(column.fits_float);
  json.push_back(column.currency);
  json.push_back(column.example_cell);
  json.push_back(column.example);
  if (column.cells.is_moved()) json.push_back(column.cells);
  return json;
}

PartColumn column_from_json(const Json& json) {
  const auto text = [&](std::size_t index) { return json.at(index).get<std::string>(); };
  const auto type = parse_type(text(3));
  if (!type) throw std::invalid_argument("unknown column type " + text(3));
  return {.name = text(0),
          .source_name = text(1),
          .position = json.at(2).get<std::uint32_t>(),
          .type = *type,
          .digits = json.at(4).get<bool>(),
          .fits_float = json.at(5).get<bool>(),
          .currency = text(6),
          .example_cell = text(7),
          .example = text(8),
          .cells = json.size() > 9 ? json[9].get<ColumnCells>() : ColumnCells()};
}

}  // namespace

std::string PartColumn::cell(std::uint32_t number) const {
  return cells.is_moved() ? cells.cell(number) : cell_name(number, position);
}

void to_json(Json& json, const Part& part) {
  Json columns = Json::array();
  for (const PartColumn& column : part.columns) columns.push_back(column_json(column));
  Json runs = Json::array();
  for (const RowNumbers::Run& run : part.rows.runs()) {
    runs.push_back(run.first);
    runs.push_back(run.count);
  }
  json = Json::object();
  json["sheet"] = part.sheet;
  json["columns"] = std::move(columns);
  json["row_runs"] = std::move(runs);
  json["digest"] = part.digest;
  json["findings"] = part.findings;
  json["left_out"] = part.left_out;
  if (!part.member.empty()) json["member"] = part.member;
  if (part.spelling != Spelling()) json["spelling"] = part.spelling;
}

void from_json(const Json& json, Part& part) {
  part = {};
  part.sheet = json.at("sheet").get<std::string>();
  for (const Json& column : json.at("columns")) part.columns.push_back(column_from_json(column));
  const Json& runs = json.at("row_runs");
  for (std::size_t index = 0; index < runs.size(); index += 2) {
    part.rows.add(runs.at(index).get<std::uint32_t>(), runs.at(index + 1).get<std::uint32_t>());
  }
  part.digest = json.at("digest").get<std::string>();
  part.findings = json.at("findings").get<Findings>();
  part.left_out = json.at("left_out").get<std::vector<std::string>>();
  part.member = json.value("member", "");
  part.spelling = json.value("spelling", Spelling());
}

}  // namespace sheaf
