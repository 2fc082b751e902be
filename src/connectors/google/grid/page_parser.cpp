#include "connectors/google/grid/page_parser.h"

#include <simdjson.h>

#include <algorithm>
#include <map>
#include <utility>

#include "cells/number_format.h"
#include "formats/containers/sum_formulas.h"

namespace sheaf {
namespace {

using JsonValue = simdjson::ondemand::value;
using Shows = NumberFormat::Shows;

// Valid JSON that is not the page that was asked for.
struct WrongPage : std::exception {};

template <class Visit>
void for_members(JsonValue object, Visit visit) {
  for (simdjson::ondemand::field field : object.get_object()) visit(field.escaped_key(), field.value());
}

template <class Visit>
void for_member(JsonValue object, std::string_view name, Visit visit) {
  for_members(object, [&](std::string_view key, JsonValue value) {
    if (key == name) visit(value);
  });
}

template <class Visit>
void for_only_item(JsonValue array, Visit visit) {
  int count = 0;
  for (JsonValue item : array.get_array()) {
    if (++count == 1) visit(item);
  }
  if (count != 1) throw WrongPage();
}

std::string_view error_text(std::string_view type) {
  constexpr std::pair<std::string_view, std::string_view> kTexts[] = {
      {"N_A", "#N/A"},  {"DIVIDE_BY_ZERO", "#DIV/0!"}, {"VALUE", "#VALUE!"}, {"REF", "#REF!"}, {"NAME", "#NAME?"},
      {"NUM", "#NUM!"}, {"NULL_VALUE", "#NULL!"}};
  for (const auto& [name, text] : kTexts) {
    if (name == type) return text;
  }
  return "#ERROR!";
}

// What one cell's JSON says. The texts last until the next page.
struct CellFacts {
  std::optional<Cell> value;
  std::string_view format_type;
  std::string_view pattern;
  std::string_view formula;
  bool bold = false;
  bool is_checkbox = false;
  bool is_loading = false;
};

void read_effective_value(JsonValue object, CellFacts& facts) {
  for_members(object, [&](std::string_view key, JsonValue value) {
    if (key == "numberValue") {
      facts.value = Cell::of_number(value.get_double());
    } else if (key == "stringValue") {
      const std::string_view text = value.get_string(true);
      if (!text.empty()) facts.value = Cell::of_text(text);
    } else if (key == "boolValue") {
      facts.value = Cell::of_boolean(value.get_bool());
    } else if (key == "errorValue") {
      std::string_view type;
      for_member(value, "type", [&](JsonValue name) { type = name.get_string(); });
      facts.value = Cell::of_text(error_text(type), CellKind::error);
      facts.is_loading = type == "LOADING";
    }
  });
}

void read_effective_format(JsonValue object, CellFacts& facts) {
  for_members(object, [&](std::string_view key, JsonValue format) {
    if (key == "textFormat") for_member(format, "bold", [&](JsonValue bold) { facts.bold = bold.get_bool(); });
    if (key != "numberFormat") return;
    for_members(format, [&](std::string_view part, JsonValue text) {
      if (part == "type") facts.format_type = text.get_string();
      if (part == "pattern") facts.pattern = text.get_string(true);
    });
  });
}

// Of the rows or columns that `lines` describes, which count from `first`.
std::vector<std::uint32_t> hidden_lines(JsonValue lines, std::uint32_t first) {
  std::vector<std::uint32_t> hidden;
  for (JsonValue line : lines.get_array()) {
    bool is_hidden = false;
    for_members(line, [&](std::string_view key, JsonValue value) {
      if (key.starts_with("hiddenBy")) is_hidden |= value.get_bool().value();
    });
    if (is_hidden) hidden.push_back(first);
    ++first;
  }
  return hidden;
}

CellFacts read_cell_facts(JsonValue object) {
  CellFacts facts;
  for_members(object, [&](std::string_view key, JsonValue value) {
    if (key == "effectiveValue") {
      read_effective_value(value, facts);
    } else if (key == "effectiveFormat") {
      read_effective_format(value, facts);
    } else if (key == "userEnteredValue") {
      for_member(value, "formulaValue", [&](JsonValue text) { facts.formula = text.get_string(true); });
    } else if (key == "dataValidation") {
      for_member(value, "condition", [&](JsonValue condition) {
        for_member(condition, "type",
                   [&](JsonValue type) { facts.is_checkbox = type.get_string().value() == "BOOLEAN"; });
      });
    }
  });
  return facts;
}

// The type says whether a number is a date or a time. The pattern adds what no type tells: elapsed time, and zeros.
NumberFormat cell_format(const CellFacts& facts, NumberFormat by_pattern) {
  const std::string_view type = facts.format_type;
  if (type.empty() || type == "NUMBER_FORMAT_TYPE_UNSPECIFIED") return by_pattern;
  if (type != "DATE" && type != "TIME" && type != "DATE_TIME") return {Shows::number, by_pattern.shown};
  if (by_pattern.shows == Shows::duration) return by_pattern;
  if (type == "DATE_TIME" || by_pattern.shows == Shows::datetime) return {Shows::datetime};
  if (type == "DATE") return {Shows::date};
  // A sum of times has this type and no pattern, and past a day it is no time of day.
  return {facts.pattern.empty() && facts.value->number >= 1 ? Shows::duration : Shows::time};
}

}  // namespace

std::string grid_page_fields(bool with_bold) {
  return std::string(
             "sheets(properties(sheetId,gridProperties(rowCount,columnCount)),data(startRow,startColumn,"
             "rowMetadata(hiddenByUser,hiddenByFilter),columnMetadata(hiddenByUser),rowData(values("
             "effectiveValue(numberValue,stringValue,boolValue,errorValue(type)),userEnteredValue(formulaValue),"
             "dataValidation(condition(type)),effectiveFormat(numberFormat") +
         (with_bold ? ",textFormat(bold)" : "") + ")))))";
}

class PageParser::Reader {
 public:
  GridPage read(std::string& body, const CellRange& asked) {
    asked_ = asked;
    page_ = {};
    patterns_.clear();
    body.reserve(body.size() + simdjson::SIMDJSON_PADDING);
    simdjson::ondemand::document document = parser_.iterate(body.data(), body.size(), body.capacity());
    bool has_sheet = false;
    for_member(document.get_value(), "sheets", [&](JsonValue sheets) {
      for_only_item(sheets, [&](JsonValue sheet) { read_sheet(sheet); });
      has_sheet = true;
    });
    if (!has_sheet || !document.at_end()) throw WrongPage();
    return std::move(page_);
  }

 private:
  void read_sheet(JsonValue sheet) {
    bool has_data = false;
    for_members(sheet, [&](std::string_view key, JsonValue value) {
      if (key == "properties") read_properties(value);
      if (key == "data") for_only_item(value, [&](JsonValue data) { read_data(data); });
      has_data |= key == "data";
    });
    if (!has_data) throw WrongPage();
  }

  void read_properties(JsonValue properties) {
    for_members(properties, [&](std::string_view key, JsonValue value) {
      if (key == "sheetId") page_.tab_id = value.get_int64();
      if (key != "gridProperties") return;
      for_members(value, [&](std::string_view measure, JsonValue count) {
        if (measure == "rowCount") page_.grid_rows = count.get_int64();
        if (measure == "columnCount") page_.grid_columns = count.get_int64();
      });
    });
  }

  void read_data(JsonValue data) {
    std::uint64_t start_row = 0;
    std::uint64_t start_column = 0;
    std::uint32_t row = asked_.first_row;
    std::vector<std::uint32_t> hidden_rows;
    for_members(data, [&](std::string_view key, JsonValue value) {
      if (key == "startRow") start_row = value.get_uint64();
      if (key == "startColumn") start_column = value.get_uint64();
      if (key == "rowMetadata") hidden_rows = hidden_lines(value, asked_.first_row);
      if (key == "columnMetadata") {
        for (const std::uint32_t column : hidden_lines(value, asked_.first_column))
          page_.hidden_columns.push_back({.first_column = column, .last_column = column});
      }
      if (key != "rowData") return;
      for (JsonValue cells : value.get_array()) {
        for_member(cells, "values", [&](JsonValue values) { read_row(row, values); });
        ++row;
      }
    });
    for (PackedRow& each : page_.packed.rows) each.hidden = std::ranges::binary_search(hidden_rows, each.number);
    const bool misplaced = start_row + 1 != asked_.first_row || start_column != asked_.first_column;
    if (misplaced && !page_.packed.rows.empty()) throw WrongPage();
  }

  void read_row(std::uint32_t row, JsonValue values) {
    PackedRows& packed = page_.packed;
    const std::size_t start = packed.cells.size();
    bool only_unticked_boxes = true;
    std::uint32_t next_column = asked_.first_column;
    for (JsonValue object : values.get_array()) {
      const std::uint32_t column = next_column++;
      const CellFacts facts = read_cell_facts(object);
      if (!facts.value) continue;
      if (row > asked_.last_row || column > asked_.last_column) throw WrongPage();
      if (facts.is_loading && page_.loading_cell.empty()) page_.loading_cell = cell_name(row, column);
      Cell cell = typed_cell(facts);
      cell.column = static_cast<std::uint16_t>(column);
      only_unticked_boxes &= facts.is_checkbox && cell.kind == CellKind::boolean && cell.integer == 0;
      const auto pattern = facts.formula.empty() ? std::nullopt : parse_sum(facts.formula, row, column);
      const auto sum = pattern ? pattern->at(row, column) : std::nullopt;
      cell.bold = facts.bold;
      cell.sum = sum.has_value();
      packed.add_cell(cell);
      if (sum) packed.add_sum(*sum);
    }
    const auto size = static_cast<std::uint32_t>(packed.cells.size() - start);
    if (size != 0) packed.rows.push_back({row, size, only_unticked_boxes});
  }

  Cell typed_cell(const CellFacts& facts) {
    const bool formatted = !facts.format_type.empty() || !facts.pattern.empty();
    if (facts.value->kind != CellKind::number || !formatted) return *facts.value;
    const auto [known, is_new] = patterns_.try_emplace(facts.pattern);
    if (is_new) known->second = parse_number_format(facts.pattern);
    return number_cell(facts.value->number, cell_format(facts, known->second), Epoch::google);
  }

  simdjson::ondemand::parser parser_;
  std::map<std::string_view, NumberFormat> patterns_;
  CellRange asked_;
  GridPage page_;
};

PageParser::PageParser() : reader_(std::make_unique<Reader>()) {}

PageParser::~PageParser() = default;

std::optional<GridPage> PageParser::parse(std::string& body, const CellRange& asked) {
  try {
    return reader_->read(body, asked);
  } catch (const simdjson::simdjson_error&) {
    return std::nullopt;
  } catch (const WrongPage&) {
    return std::nullopt;
  }
}

}  // namespace sheaf
