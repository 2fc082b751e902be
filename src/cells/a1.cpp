#include "cells/a1.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace sheaf {
namespace {

struct Corner {
  std::optional<std::uint32_t> row;
  std::optional<std::uint32_t> column;
};

std::optional<Corner> parse_corner(std::string_view text) {
  constexpr std::size_t kMostLetters = 3;
  Corner corner;
  take_prefix(text, '$');
  std::uint32_t column = 0;
  std::size_t letters = 0;
  for (; letters < text.size() && ascii_lower(text[letters]) >= 'a' && ascii_lower(text[letters]) <= 'z'; ++letters) {
    column = column * 26 + (ascii_lower(text[letters]) - 'a' + 1);
  }
  if (letters > kMostLetters) return std::nullopt;
  if (letters > 0) corner.column = column - 1;
  text.remove_prefix(letters);
  if (text.empty()) return corner.column ? std::optional(corner) : std::nullopt;
  take_prefix(text, '$');
  const auto row = parse_integer(text);
  if (!row || *row < 1 || *row >= CellRange::kOpen) return std::nullopt;
  corner.row = static_cast<std::uint32_t>(*row);
  return corner;
}

}  // namespace

std::string column_letters(std::uint32_t column) {
  std::string letters;
  for (std::uint64_t rest = std::uint64_t{column} + 1; rest > 0; rest = (rest - 1) / 26) {
    letters += static_cast<char>('A' + (rest - 1) % 26);
  }
  std::ranges::reverse(letters);
  return letters;
}

std::string cell_name(std::uint32_t row, std::uint32_t column) { return column_letters(column) + std::to_string(row); }

std::string range_name(const CellRange& range) {
  return cell_name(range.first_row, range.first_column) + ":" + cell_name(range.last_row, range.last_column);
}

std::optional<CellRange> parse_range(std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto from = parse_corner(trim(text.substr(0, colon)));
  const auto to = colon == std::string_view::npos ? from : parse_corner(trim(text.substr(colon + 1)));
  if (!from || !to) return std::nullopt;
  if (colon == std::string_view::npos && !(from->row && from->column)) return std::nullopt;  // "Tax" is a name.
  CellRange range{from->row.value_or(1), to->row.value_or(CellRange::kOpen), from->column.value_or(0),
                  to->column.value_or(CellRange::kOpen)};
  if (range.first_row > range.last_row) std::swap(range.first_row, range.last_row);
  if (range.first_column > range.last_column) std::swap(range.first_column, range.last_column);
  return range;
}

std::string unquoted_sheet(std::string_view text) {
  if (text.size() < 2 || !text.starts_with('\'') || !text.ends_with('\'')) return std::string(text);
  std::string name;
  for (std::size_t at = 1; at + 1 < text.size(); at += text[at] == '\'' ? 2 : 1) name += text[at];
  return name;
}

}  // namespace sheaf
