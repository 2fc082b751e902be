#include "contract/trace.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "table/value_text.h"

namespace sheaf::contract {
namespace {

std::string shown_values(const TableFile& table, const std::vector<Field>& fields, std::int64_t row) {
  std::vector<std::string> parts;
  for (const Field& field : fields) {
    std::string text = text_in_row(table, field, row);
    if (field.type.id == TypeId::text && !text.empty()) text = in_quotes(text);
    if (fields.size() == 1) return text;
    parts.push_back(fmt::format("{} = {}", field.name, text.empty() ? "empty" : text));
  }
  return parts.empty() ? "" : "(" + join(parts, ", ") + ")";
}

std::string cell_in(const Part& part, const std::vector<Field>& fields, std::uint32_t number) {
  std::string first;
  for (const Field& field : fields) {
    const auto column = std::ranges::find(part.columns, fold_case(field.name),
                                          [](const PartColumn& own) { return fold_case(own.name); });
    if (column == part.columns.end()) continue;
    // A title or a header is the same cell for many rows, and so does not show which row is meant.
    const ColumnCells& cells = column->cells;
    if (!cells.is_moved() || cells.source(number).row == number / cells.per_row) return column->cell(number);
    if (first.empty()) first = column->cell(number);
  }
  return first;
}

std::string example_text(const Example& example, bool is_alone) {
  std::string where = describe(example.place);
  if (example.place.cell.empty() && example.row != 0) {
    where += fmt::format(", row {}", example.row);
  } else if (is_alone && !example.is_old) {
    return example.value;
  }
  if (example.is_old) where += " (as the file was when it was read)";
  return example.value.empty() || where.empty() ? example.value + where : example.value + " in " + where;
}

}  // namespace

std::string text_in_row(const TableFile& table, const Field& field, std::int64_t row) {
  std::string text;
  table.read(row, 1, {field.index}, [&](const std::shared_ptr<arrow::RecordBatch>& batch) {
    if (const auto values = batch->column(0); values->IsValid(0)) append_value(text, *values, field.type, 0);
  });
  return text;
}

Example example_at(const TableFile& table, const Manifest& manifest, const std::vector<Field>& fields,
                   std::int64_t row) {
  Example example{.value = shown_values(table, fields, row)};
  if (manifest.parts.empty()) return example;
  const StoredPart& stored = manifest.part_at(row);
  const KnownFile& file = manifest.files.at(stored.file);
  if (file.path.empty()) return example;
  example.row = stored.part.sheet_row(row - stored.first_row);
  example.place = {stored.part.path_in(file.path), stored.part.sheet,
                   cell_in(stored.part, fields, stored.part.rows.at(row - stored.first_row))};
  example.is_old = !stored.latest || file.state != FileState::fresh;
  return example;
}

std::string list_examples(const std::vector<Example>& examples, std::int64_t total) {
  std::vector<std::string> items;
  for (const Example& example : examples) {
    const std::string item = example_text(example, examples.size() == 1);
    if (!item.empty()) items.push_back(item);
  }
  if (items.empty()) return "";
  if (total > std::ssize(items)) items.push_back(fmt::format("and {} more", with_thousands(total - std::ssize(items))));
  return join(items, "; ");
}

}  // namespace sheaf::contract
