#include "refresh/planned_part.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/compute/api_vector.h>
#include <arrow/compute/cast.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "table/arrow_result.h"
#include "table/rules/convert.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

using ArrayPointer = std::shared_ptr<arrow::Array>;
constexpr std::string_view kCopyRows = "copy the kept rows";

std::unordered_map<std::string, std::size_t> index_columns(const std::vector<Column>& columns) {
  std::unordered_map<std::string, std::size_t> index;
  for (std::size_t i = 0; i < columns.size(); ++i) index.emplace(fold_case(columns[i].name), i);
  return index;
}

// For rows whose file cannot be read again. Going by way of text makes Arrow refuse whatever would be rounded.
ArrayPointer retype(const arrow::Array& values, const PlannedColumn& column, const std::string& path) {
  const ColumnType type = column.column.type;
  arrow::StringBuilder texts;
  for (std::int64_t row = 0; row < values.length(); ++row) {
    std::string text;
    if (values.IsValid(row) && column.own_type.id == TypeId::float64 && type.id == TypeId::decimal) {
      // Fifteen digits leave out a double's noise.
      text = fmt::format("{:.15g}", static_cast<const arrow::DoubleArray&>(values).Value(row));
    } else if (values.IsValid(row)) {
      append_value(text, values, column.own_type, row);
    }
    require(values.IsValid(row) ? texts.Append(text) : texts.AppendNull(), kCopyRows);
  }
  const auto typed = arrow::compute::Cast(*require(texts.Finish(), kCopyRows), arrow_type(type));
  const bool is_rounded =
      type.id == TypeId::float64 && column.own_type.id == TypeId::int64 && !column.column.fits_float;
  if (typed.ok() && !is_rounded) return *typed;
  fail("kept_rows_do_not_fit",
       fmt::format("the rows kept from this file have values in the column {} that cannot become {}.",
                   in_quotes(column.column.name), type_name(type)),
       "Choose a type in column_types that holds them, or drop those rows by forgetting the file.",
       {.file = path, .column = column.column.name},
       {action_fix("Forget this file", "datasource forget", "", {{"file", path}})});
}

Batch keep_rows(Batch batch, const std::vector<bool>& kept, std::int64_t offset) {
  arrow::BooleanBuilder mask;
  RowNumbers rows;
  for (const RowNumbers::Run& run : batch.rows.runs()) {
    for (std::uint32_t i = 0; i < run.count; ++i, ++offset) {
      require(mask.Append(kept[offset]), kCopyRows);
      if (kept[offset]) rows.add(run.first + i);
    }
  }
  const ArrayPointer filter = require(mask.Finish(), kCopyRows);
  for (ArrayPointer& values : batch.columns) {
    values = require(arrow::compute::Filter(values, filter), kCopyRows).make_array();
  }
  batch.rows = std::move(rows);
  return batch;
}

}  // namespace

StoredTable::StoredTable(std::string snapshot_path, const Manifest& manifest)
    : path(std::move(snapshot_path)),
      file(path),
      columns(manifest.columns),
      column_by_key(index_columns(columns)),
      digest(manifest.digest),
      findings(manifest.findings) {
  for (const StoredPart& stored : manifest.parts) {
    parts.push_back({stored.file, origin_of(manifest.files.at(stored.file), stored), stored.part, stored.first_row});
  }
}

StoredTable::StoredTable(Stacked stacked)
    : path(stacked.file.path()),
      file(path),
      draft(std::move(stacked.file)),
      columns(std::move(stacked.columns)),
      column_by_key(index_columns(columns)),
      parts(std::move(stacked.parts)),
      digest(std::move(stacked.digest)),
      findings(std::move(stacked.findings)) {}

Json proved_by(const StoredTable& table) {
  std::vector<Spelling> spellings;
  spellings.reserve(table.parts.size());
  for (const StackedPart& held : table.parts) spellings.push_back(held.part.spelling);
  return proved_settings(spellings);
}

PlannedPart::PlannedPart(StoredPart where, std::shared_ptr<StoredTable> holder)
    : stored(std::move(where)), table(std::move(holder)) {
  for (const PartColumn& column : stored.part.columns) {
    columns.push_back({column, table->column_by_key.at(fold_case(column.name)), column.type});
  }
}

std::int64_t PlannedPart::rows() const {
  return kept.empty() ? stored.part.rows.size() : std::ranges::count(kept, true);
}

bool PlannedPart::is_altered() const {
  return !kept.empty() || !std::ranges::equal(columns, stored.part.columns, {}, &PlannedColumn::column);
}

std::vector<PartColumn> PlannedPart::part_columns() const {
  return std::ranges::to<std::vector>(columns | std::views::transform(&PlannedColumn::column));
}

PlannedPart PlannedPart::part_of(std::int64_t offset, std::int64_t count) const {
  PlannedPart part = *this;
  offset = std::min(offset, rows());
  count = std::min(count, rows() - offset);
  if (count == rows()) return part;
  part.stored.first_row += offset;
  part.stored.part.rows = stored.part.rows.slice(offset, count);
  // The findings go with the last rows, so that the parts of a part have them once.
  if (offset + count < rows()) part.stored.part.findings.clear();
  part.kept.assign(count, true);
  return part;
}

void read_part(const PlannedPart& planned, const std::vector<PlannedColumn>& columns, const std::string& path,
               const std::function<void(Batch)>& consume) {
  const RowNumbers& rows = planned.stored.part.rows;
  if (rows.size() == 0) return;
  std::vector<int> wanted;
  wanted.reserve(columns.size());
  for (const PlannedColumn& column : columns) wanted.push_back(static_cast<int>(column.stored));
  std::int64_t offset = 0;
  planned.table->file.read(
      planned.stored.first_row, rows.size(), wanted, [&](const std::shared_ptr<arrow::RecordBatch>& values) {
        Batch batch{.rows = rows.slice(offset, values->num_rows())};
        for (const PlannedColumn& column : columns) {
          batch.columns.push_back(convert_column(values->column(static_cast<int>(batch.columns.size())),
                                                 planned.table->columns[column.stored].type, column.own_type));
        }
        if (!planned.kept.empty()) batch = keep_rows(std::move(batch), planned.kept, offset);
        offset += values->num_rows();
        for (std::size_t i = 0; i < columns.size(); ++i) {
          if (columns[i].column.type != columns[i].own_type)
            batch.columns[i] = retype(*batch.columns[i], columns[i], path);
        }
        if (batch.rows.size() > 0) consume(std::move(batch));
      });
}

}  // namespace sheaf
