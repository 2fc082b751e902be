#include <arrow/array/array_binary.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "table/value_text.h"
#include "writers/batch_text.h"
#include "writers/table_writers.h"

namespace sheaf {
namespace {

// Phone numbers and signed amounts start with a sign too, and can run nothing.
bool runs_as_formula(std::string_view text) {
  if (text.empty()) return false;
  if (text[0] == '+' || text[0] == '-') return text.find_first_not_of("0123456789 .,()/+-") != std::string_view::npos;
  return text[0] == '=' || text[0] == '@' || text[0] == '\t' || text[0] == '\r';
}

// Readers, Sheaf among them, drop the spaces around a field that has no quotes.
bool needs_quotes(std::string_view text, char delimiter) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  return text.empty() || is_space(text.front()) || is_space(text.back()) || std::ranges::any_of(text, [&](char c) {
           return c == delimiter || c == ',' || c == '"' || c == '\n' || c == '\r';
         });
}

struct CsvLines {
  std::string text;
  std::int64_t guarded = 0;

  void add_field(std::string_view field, const CsvDialect& dialect) {
    const bool quoted = needs_quotes(field, dialect.delimiter);
    if (quoted) text += '"';
    if (!dialect.raw && runs_as_formula(field)) {
      text += '\'';
      ++guarded;
    }
    if (!quoted) {
      text += field;
      return;
    }
    for (const char c : field) text.append(c == '"' ? 2 : 1, c);
    text += '"';
  }
};

CsvLines csv_rows(const std::vector<Column>& columns, const arrow::ArrayVector& arrays, const CsvDialect& dialect) {
  CsvLines lines;
  for (std::int64_t row = 0; row < arrays[0]->length(); ++row) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const arrow::Array& values = *arrays[column];
      if (values.IsNull(row)) {
        if (columns.size() == 1) lines.text += "\"\"";  // An empty line would be no row.
      } else if (columns[column].type.id == TypeId::text) {
        lines.add_field(static_cast<const arrow::StringArray&>(values).GetView(row), dialect);
      } else if (const TypeId type = columns[column].type.id;
                 dialect.decimal_comma && (type == TypeId::float64 || type == TypeId::decimal)) {
        std::string number;
        append_value(number, values, columns[column].type, row);
        std::ranges::replace(number, '.', ',');
        lines.text += number.contains(dialect.delimiter) ? '"' + number + '"' : number;
      } else {
        append_value(lines.text, values, columns[column].type, row);
      }
      lines.text += dialect.delimiter;
    }
    lines.text.back() = '\n';
  }
  return lines;
}

}  // namespace

Findings write_csv(const TableFile& table, const CsvDialect& dialect, const ByteSink& sink, const Effort& effort) {
  CsvLines header;
  for (const Column& column : table.columns()) {
    if (!header.text.empty()) header.text += dialect.delimiter;
    header.add_field(column.name, dialect);
  }
  sink(header.text + '\n');
  std::int64_t guarded = header.guarded;
  format_batches<CsvLines>(
      table, effort,
      [&](const arrow::ArrayVector& arrays, std::int64_t) { return csv_rows(table.columns(), arrays, dialect); },
      [&](const CsvLines& lines) {
        sink(lines.text);
        guarded += lines.guarded;
      });
  if (guarded == 0) return {};
  return {make_notice("formula_guard",
                      fmt::format("an apostrophe was put before {} that a spreadsheet would run as a formula.",
                                  count_of(guarded, "cell")),
                      "If a program reads this CSV, ask for the raw values.", {}, guarded)
              .with_fix("Leave them as they are", {{"raw", true}}, FixScope::request)};
}

}  // namespace sheaf
