#include "table/typed_rows.h"

#include <utility>

#include "base/calendar.h"
#include "table/rules/array_writer.h"

namespace sheaf {
namespace {

constexpr std::size_t kTypedBatchRows = 1024;

Part part_with(const std::vector<Column>& columns) {
  Part part;
  for (const Column& column : columns) {
    part.columns.push_back({.name = column.name, .source_name = column.name, .type = column.type});
  }
  return part;
}

void put_typed(ArrayWriter& array, TypeId type, std::int64_t row, const TypedValue& value) {
  if (const auto* text = std::get_if<std::string>(&value); text != nullptr && !text->empty())
    array.put_text(row, *text);
  if (const auto* number = std::get_if<double>(&value)) array.put(row, *number);
  if (const auto* truth = std::get_if<bool>(&value)) array.put_boolean(row, *truth);
  if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    type == TypeId::date ? array.put(row, static_cast<std::int32_t>(day_of(*whole))) : array.put(row, *whole);
  }
}

}  // namespace

TypedRows::TypedRows(PartSink& sink, const std::vector<Column>& columns)
    : sink_(sink), part_(part_with(columns)), digest_(part_.columns) {
  sink.begin({}, part_.columns);
}

void TypedRows::add(std::vector<TypedValue> row) {
  waiting_.push_back(std::move(row));
  if (waiting_.size() == kTypedBatchRows) write_waiting();
}

void TypedRows::finish(Findings findings) {
  if (!waiting_.empty()) write_waiting();
  part_.digest = digest_.hex();
  part_.findings = std::move(findings);
  sink_.end(std::move(part_));
}

void TypedRows::write_waiting() {
  Batch batch;
  for (std::size_t column = 0; column < part_.columns.size(); ++column) {
    const ColumnType type = part_.columns[column].type;
    ArrayWriter array(type, std::ssize(waiting_));
    for (std::int64_t row = 0; row < std::ssize(waiting_); ++row) put_typed(array, type.id, row, waiting_[row][column]);
    batch.columns.push_back(array.finish());
  }
  batch.rows.add(static_cast<std::uint32_t>(part_.rows.size() + 1), static_cast<std::uint32_t>(waiting_.size()));
  waiting_.clear();
  digest_.add(batch);
  part_.rows.add(batch.rows);
  sink_.write(std::move(batch));
}

}  // namespace sheaf
