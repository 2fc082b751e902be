#include "table/proposal/cell_settings.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "table/layout/labels.h"

namespace sheaf::proposal {
namespace {

// "Currency" is one; "Table 3" and the start of a sentence are not.
bool is_title_label(std::string_view label) {
  return label.size() > 1 && label.size() <= 30 && std::ranges::count(label, ' ') <= 2 && !label.contains('*') &&
         std::ranges::none_of(label, is_digit) && !notes_labels().match(std::string(label) + ":");
}

// Statistical tables also put a letter where a figure is withheld. One that is a value in another column must stay.
std::vector<std::string> find_marks(const FramedTable& table) {
  std::set<std::string> marks;
  std::set<std::string> values;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const Sort sort = table.columns[column].sort;
    const bool is_typed = sort == Sort::number || sort == Sort::date || (sort == Sort::blank && table.has_figures());
    for (const std::size_t row : table.data_rows) {
      const GridCell& cell = table.at(row, column);
      if (!cell || cell.value.shape != Shape::word || cell.text.size() > 20) continue;
      const bool is_letter = cell.text.size() == 1 && column >= table.label_count && sort == Sort::number;
      if (is_typed && (cell.sort == Sort::mark || is_letter)) marks.emplace(trim(cell.cell->text()));
      if (!is_typed && std::isalpha(static_cast<unsigned char>(cell.text[0])) != 0) values.insert(cell.text);
    }
  }
  std::erase_if(marks, [&](const std::string& mark) { return values.contains(mark); });
  return marks.size() > 8 ? std::vector<std::string>() : std::vector(marks.begin(), marks.end());
}

}  // namespace

std::vector<std::pair<std::string, std::string>> find_title_cells(const FramedTable& table) {
  const Grid& grid = table.grid;
  std::vector<std::pair<std::string, std::string>> found;
  // A label is looked for from the top of the sheet, so those of a later table could be mistaken for the first one's.
  for (std::size_t row = 0; row < table.frame.header && table.frame.title == 0; ++row) {
    for (std::size_t column = 0; column < grid.width(); ++column) {
      const GridCell& cell = grid.at(row, column);
      const std::size_t colon = cell.text.find(':');
      if (cell.sort != Sort::word || colon == std::string::npos || !is_title_label(cell.text.substr(0, colon)))
        continue;
      std::string value(trim(std::string_view(cell.text).substr(colon + 1)));
      for (std::size_t next = column + 1; value.empty() && next < std::min(grid.width(), column + 3); ++next) {
        value = grid.at(row, next).text;
      }
      const std::string label = cell.text.substr(0, colon + 1);
      const bool is_new = !std::ranges::contains(found, label, &std::pair<std::string, std::string>::first);
      if (is_new && !value.empty() && value.size() <= 80 && !value.ends_with(':') && !value.starts_with("//"))
        found.emplace_back(label, value);
    }
  }
  return found;
}

Json value_settings(const FramedTable& table, const SheetRules& rules, bool has_other_files) {
  Json settings = Json::object();
  if (const auto marks = find_marks(table); !marks.empty()) settings["null_values"] = marks;
  Value seen;  // With the traits of all the values.
  bool two_way_numbers = false;
  bool two_way_dates = false;
  for (const std::size_t row : table.data_rows) {
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      const Value& value = table.at(row, column).value;
      if (!table.at(row, column) || table.columns[column].sort == Sort::word) continue;
      seen.traits |= value.traits;
      two_way_numbers |= is_two_way_number(value.shape);
      two_way_dates |= value.shape == Shape::unordered_date || value.shape == Shape::unordered_timestamp;
    }
  }
  const bool point = seen.has(Trait::proves_point);
  const bool comma = seen.has(Trait::proves_comma);
  if (point != comma && (two_way_numbers || has_other_files)) settings["decimal_separator"] = point ? "." : ",";
  // With no proof this is a guess, which the proposal's words state. Semicolons separate fields where commas are taken.
  if (!point && !comma && two_way_numbers) settings["decimal_separator"] = rules.delimiter == ";" ? "," : ".";
  if (seen.has(Trait::proves_dmy) != seen.has(Trait::proves_mdy) && (two_way_dates || has_other_files)) {
    settings["date_order"] = seen.has(Trait::proves_dmy) ? "dmy" : "mdy";
  }
  return settings;
}

}  // namespace sheaf::proposal
