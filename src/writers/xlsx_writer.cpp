#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>

#include "base/scratch_folder.h"
#include "base/text.h"
#include "cells/a1.h"
#include "table/value_text.h"
#include "writers/batch_text.h"
#include "writers/local_output.h"
#include "writers/table_writers.h"
#include "writers/xlsx_package.h"

namespace sheaf {
namespace {

constexpr std::int64_t kExcelRows = 1'048'576;
constexpr std::int64_t kExcelColumns = 16'384;
constexpr std::size_t kExcelCharacters = 32'767;
constexpr std::size_t kExcelDigits = 15;

[[noreturn]] void refuse_for_excel(const std::string& problem, Place place = {}) {
  fail("too_large_for_xlsx", problem, "Write Parquet, CSV or JSON Lines instead.", std::move(place));
}

// Excel counts in UTF-16.
std::size_t excel_length(std::string_view text) {
  std::size_t length = 0;
  for (const char c : text) length += static_cast<unsigned char>(c) >= 0xF0 ? 2 : continues_character(c) ? 0 : 1;
  return length;
}

// ECMA-376 part 1, 22.9.2.19: what XML cannot hold is written _xHHHH_, and text that looks like that is escaped too.
void append_xlsx_text(std::string& xml, std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const std::string_view rest = text.substr(i);
    if (c == '&' || c == '<' || c == '>') {
      xml += c == '&' ? "&amp;" : c == '<' ? "&lt;" : "&gt;";
    } else if (c == '\r') {
      xml += "&#13;";
    } else if ((static_cast<unsigned char>(c) < 0x20 && c != '\t' && c != '\n') ||
               (c == '_' && rest.size() > 6 && rest[1] == 'x' &&
                rest.substr(2, 4).find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos)) {
      xml += fmt::format("_x{:04X}_", static_cast<int>(c));
    } else if (c == '\xEF' && (rest.starts_with("\xEF\xBF\xBE") || rest.starts_with("\xEF\xBF\xBF"))) {
      xml += rest[2] == '\xBE' ? "_xFFFE_" : "_xFFFF_";
      i += 2;
    } else {
      xml += c;
    }
  }
}

std::size_t significant_digits(std::string_view number) {
  const std::size_t first = number.find_first_of("123456789");
  if (first == std::string_view::npos) return 0;
  return std::ranges::count_if(number.substr(first, number.find_last_of("123456789") + 1 - first), is_digit);
}

// Nothing for a value that Excel would change: it keeps milliseconds, and its calendar is wrong before March 1900.
std::optional<double> excel_serial(const arrow::Array& values, TypeId type, std::int64_t row) {
  constexpr Micros kDayZero = days_from_civil({1899, 12, 30}) * kDay;
  constexpr Micros kEarliest = days_from_civil({1900, 3, 1}) * kDay;
  const Micros value = type == TypeId::date ? values.data()->GetValues<std::int32_t>(1)[row] * kDay
                                            : values.data()->GetValues<std::int64_t>(1)[row];
  if (value % kMillisecond != 0 || value < kEarliest || value >= kCalendarEnd) return std::nullopt;
  const Micros milliseconds = (type == TypeId::time ? value : value - kDayZero) / kMillisecond;
  constexpr Micros kMillisecondsInDay = kDay / kMillisecond;
  return static_cast<double>(milliseconds) / kMillisecondsInDay;
}

XlsxStyle style_for(TypeId type) {
  switch (type) {
    case TypeId::date: return XlsxStyle::date;
    case TypeId::timestamp: return XlsxStyle::timestamp;
    case TypeId::utc_timestamp: return XlsxStyle::utc_timestamp;
    case TypeId::time: return XlsxStyle::time;
    default: return XlsxStyle::plain;
  }
}

// Some rows of the worksheet's XML.
struct SheetRows {
  std::string xml;
  std::vector<std::int64_t> as_text;  // By column, the values that are no text and had to be written as text.

  void add_text(const std::string& cell, std::string_view text, const Column& column,
                XlsxStyle style = XlsxStyle::plain) {
    if (text.size() > kExcelCharacters && excel_length(text) > kExcelCharacters) {
      refuse_for_excel(fmt::format("a text in column {} is longer than the {} characters that a cell of Excel holds.",
                                   in_quotes(column.name), with_thousands(kExcelCharacters)),
                       {.cell = cell, .column = column.name});
    }
    fmt::format_to(std::back_inserter(xml), R"(<c r="{}" s="{}" t="inlineStr"><is><t xml:space="preserve">)", cell,
                   static_cast<int>(style));
    append_xlsx_text(xml, text);
    xml += "</t></is></c>";
  }

  // False if the value would not be the same in Excel.
  bool add_typed(const std::string& cell, const arrow::Array& values, ColumnType type, std::int64_t row) {
    const auto out = std::back_inserter(xml);
    if (type.id == TypeId::boolean) {
      const bool value = static_cast<const arrow::BooleanArray&>(values).Value(row);
      fmt::format_to(out, R"(<c r="{}" t="b"><v>{:d}</v></c>)", cell, value);
    } else if (const XlsxStyle style = style_for(type.id); style != XlsxStyle::plain) {
      const auto serial = excel_serial(values, type.id, row);
      if (!serial) return false;
      fmt::format_to(out, R"(<c r="{}" s="{}"><v>{}</v></c>)", cell, static_cast<int>(style), *serial);
    } else {
      std::string number;
      append_value(number, values, type, row);
      if (type.id != TypeId::float64 && significant_digits(number) > kExcelDigits) return false;
      fmt::format_to(out, R"(<c r="{}"><v>{}</v></c>)", cell, number);
    }
    return true;
  }
};

SheetRows sheet_rows(const std::vector<Column>& columns, const arrow::ArrayVector& arrays, std::int64_t first_row) {
  SheetRows rows{.as_text = std::vector<std::int64_t>(columns.size())};
  for (std::int64_t row = 0; row < arrays[0]->length(); ++row) {
    const auto number = static_cast<std::uint32_t>(first_row + row + 2);
    rows.xml += fmt::format(R"(<row r="{}">)", number);
    for (std::uint32_t column = 0; column < columns.size(); ++column) {
      const arrow::Array& values = *arrays[column];
      if (values.IsNull(row)) continue;
      const ColumnType type = columns[column].type;
      const std::string cell = cell_name(number, column);
      if (type.id != TypeId::text) {
        if (rows.add_typed(cell, values, type, row)) continue;
        ++rows.as_text[column];
      }
      std::string text;
      append_value(text, values, type, row);
      rows.add_text(cell, text, columns[column]);
    }
    rows.xml += "</row>";
  }
  return rows;
}

// In characters, to fit the header with its filter button, and the first rows. Excel shows a number or a date that does
// not fit as ####.
std::vector<std::size_t> fitted_widths(const TableFile& table) {
  constexpr std::int64_t kFittedRows = 1000;
  constexpr std::size_t kWidest = 60;
  const std::vector<Column>& columns = table.columns();
  std::vector<std::size_t> widths;
  for (const Column& column : columns) {
    const TypeId type = column.type.id;
    const std::size_t least = type == TypeId::timestamp || type == TypeId::utc_timestamp ? 24
                              : type == TypeId::text                                     ? 8
                                                                                         : 12;
    widths.push_back(std::clamp(excel_length(column.name) + 4, least, kWidest));
  }
  table.read(0, kFittedRows, [&](const std::shared_ptr<arrow::RecordBatch>& batch) {
    for (int column = 0; column < batch->num_columns(); ++column) {
      const arrow::Array& values = *batch->column(column);
      for (std::int64_t row = 0; row < values.length(); ++row) {
        std::string text;
        if (values.IsValid(row)) append_value(text, values, columns[column].type, row);
        widths[column] = std::clamp(excel_length(text) + 2, widths[column], kWidest);
      }
    }
  });
  return widths;
}

// Makes the rows an Excel table, with filter buttons and a name for formulas. Empty if a name is too long for one.
std::string excel_table(const TableFile& table) {
  constexpr std::size_t kLongestTableHeading = 255;
  const std::vector<Column>& columns = table.columns();
  // Excel wants a row below the header, even an empty one.
  const std::string last = cell_name(static_cast<std::uint32_t>(std::max<std::int64_t>(table.rows(), 1) + 1),
                                     static_cast<std::uint32_t>(columns.size() - 1));
  std::string xml = fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)"
      R"(<table xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" id="1" name="Data" displayName="Data")"
      R"( ref="A1:{0}" totalsRowShown="0"><autoFilter ref="A1:{0}"/><tableColumns count="{1}">)",
      last, columns.size());
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (excel_length(columns[index].name) > kLongestTableHeading) return {};
    std::string name;
    append_xlsx_text(name, columns[index].name);
    xml += fmt::format(R"(<tableColumn id="{}" name=")", index + 1);
    // In an attribute, XML would turn a line break or a tab into a space.
    for (const char c : name)
      xml += c == '"' ? "&quot;" : c == '\n' ? "_x000a_" : c == '\t' ? "_x0009_" : std::string(1, c);
    xml += R"("/>)";
  }
  return xml + R"(</tableColumns><tableStyleInfo name="TableStyleLight1" showRowStripes="1"/></table>)";
}

// Up to the end of the header row, which stays in view.
std::string sheet_start(const TableFile& table) {
  const std::vector<Column>& columns = table.columns();
  SheetRows start;
  start.xml = fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)"
      R"(<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><dimension ref="A1:{}"/>)"
      R"(<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft")"
      R"( state="frozen"/></sheetView></sheetViews><cols>)",
      cell_name(static_cast<std::uint32_t>(table.rows() + 1), static_cast<std::uint32_t>(columns.size() - 1)));
  std::size_t number = 0;
  for (const std::size_t width : fitted_widths(table)) {
    start.xml += fmt::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", ++number, width);
  }
  start.xml += R"(</cols><sheetData><row r="1">)";
  for (std::uint32_t column = 0; column < columns.size(); ++column) {
    start.add_text(cell_name(1, column), columns[column].name, columns[column], XlsxStyle::heading);
  }
  return start.xml + "</row>";
}

Finding as_text_notice(const Column& column, std::int64_t count) {
  const char* reason = style_for(column.type.id) == XlsxStyle::plain
                           ? "keeps only 15 digits of a number"
                           : "has no dates before March 1900, and no times finer than a millisecond";
  return make_notice("written_as_text",
                     fmt::format("column {} has {} written as text, since Excel {}.", in_quotes(column.name),
                                 count_of(count, "value"), reason),
                     "Nothing was lost. Parquet keeps their type too.", {.column = column.name}, count);
}

}  // namespace

Findings write_xlsx(const TableFile& table, const ByteSink& sink, const Effort& effort) {
  const std::vector<Column>& columns = table.columns();
  if (table.rows() >= kExcelRows || std::ssize(columns) > kExcelColumns) {
    refuse_for_excel(fmt::format("the table has {} and {}; a sheet of Excel holds {} under its header, and {}.",
                                 count_of(table.rows(), "row"), count_of(std::ssize(columns), "column"),
                                 count_of(kExcelRows - 1, "row"), count_of(kExcelColumns, "column")));
  }
  const ScratchFolder scratch;
  const File sheet = File::create(scratch.path() + "/sheet.xml");
  sheet.write(sheet_start(table));
  std::vector<std::int64_t> as_text(columns.size());
  format_batches<SheetRows>(
      table, effort,
      [&](const arrow::ArrayVector& arrays, std::int64_t first_row) { return sheet_rows(columns, arrays, first_row); },
      [&](const SheetRows& rows) {
        sheet.write(rows.xml);
        std::ranges::transform(as_text, rows.as_text, as_text.begin(), std::plus());
      });
  const std::string table_xml = excel_table(table);
  sheet.write("</sheetData>");
  if (!table_xml.empty()) {
    sheet.write(R"(<tableParts count="1"><tablePart r:id="rId1")"
                R"( xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"/></tableParts>)");
  }
  sheet.write("</worksheet>");
  write_xlsx_package(scratch.path() + "/book.xlsx", sheet.path(), table_xml, effort.stop);
  copy_bytes(File::open(scratch.path() + "/book.xlsx"), sink);

  Findings findings;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (as_text[column] > 0) findings.push_back(as_text_notice(columns[column], as_text[column]));
  }
  return findings;
}

}  // namespace sheaf
