#include "table/column_cells.h"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "base/json.h"
#include "cells/a1.h"

namespace sheaf {

std::pair<std::uint32_t, std::uint32_t> Orientation::place(std::uint32_t row, std::uint32_t column) const {
  return transposed_from == 0 ? std::pair(row, column) : std::pair(transposed_from + column, row - 1);
}

std::string Orientation::cell(std::uint32_t row, std::uint32_t column) const {
  return std::apply(cell_name, place(row, column));
}

std::string Orientation::row_name(std::uint32_t row) const {
  return transposed_from == 0 ? "row " + std::to_string(row) : "column " + column_letters(row - 1);
}

std::string Orientation::column_name(std::uint32_t column) const {
  return transposed_from == 0 ? "column " + column_letters(column) : "row " + std::to_string(transposed_from + column);
}

ColumnCells::Source ColumnCells::source(std::uint32_t number) const {
  const std::uint32_t row = number / per_row;
  const Stretch& stretch = *std::prev(std::ranges::upper_bound(stretches, row, {}, &Stretch::first_row));
  const Source& found = stretch.sources[number % per_row % stretch.sources.size()];
  return {found.row == kOwnRow ? row : found.row, found.column};
}

std::string ColumnCells::cell(std::uint32_t number) const {
  const auto [row, column] = source(number);
  return orientation.cell(row, column);
}

// [transposed_from, per_row, [first_row, row, column, row, column, ...], ...]
void to_json(Json& json, const ColumnCells& cells) {
  json = Json::array({cells.orientation.transposed_from, cells.per_row});
  for (const ColumnCells::Stretch& stretch : cells.stretches) {
    std::vector<std::uint32_t> numbers = {stretch.first_row};
    for (const auto& [row, column] : stretch.sources) numbers.insert(numbers.end(), {row, column});
    json.push_back(numbers);
  }
}

void from_json(const Json& json, ColumnCells& cells) {
  cells = {{json.at(0).get<std::uint32_t>()}, json.at(1).get<std::uint32_t>()};
  for (std::size_t index = 2; index < json.size(); ++index) {
    const auto numbers = json[index].get<std::vector<std::uint32_t>>();
    ColumnCells::Stretch& stretch = cells.stretches.emplace_back(numbers.at(0));
    for (std::size_t at = 1; at == 1 || at < numbers.size(); at += 2) {
      stretch.sources.push_back({numbers.at(at), numbers.at(at + 1)});
    }
  }
  if (cells.per_row == 0 || cells.stretches.empty() || cells.stretches[0].first_row != 0) {
    throw std::invalid_argument("a column's cells are not described");
  }
}

}  // namespace sheaf
