#include "table/stacking/segment.h"

#include <arrow/array/util.h>
#include <arrow/record_batch.h>

#include <algorithm>

#include "base/text.h"
#include "table/arrow_result.h"
#include "table/rules/convert.h"
#include "table/stacking/column_union.h"
#include "table/stacking/origin_columns.h"

namespace sheaf {

namespace {

ColumnType stored_type(const Column& column) {
  return column.type.id == TypeId::empty ? ColumnType{TypeId::text} : column.type;
}

}  // namespace

Segment::Segment(const std::string& scratch_prefix, std::vector<Column> data, std::vector<Column> origin)
    : file_(scratch_prefix), data_(std::move(data)), origin_(std::move(origin)) {
  for (std::size_t index = 0; index < data_.size(); ++index) by_name_.emplace(fold_case(data_[index].name), index);
  std::vector<Column> all = data_;
  all.insert(all.end(), origin_.begin(), origin_.end());
  writer_ = std::make_unique<ParquetFile>(file_.path(), all);
}

std::optional<Segment::Sources> Segment::sources_in(const std::vector<PartColumn>& columns) const {
  Sources sources(data_.size());
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const auto found = by_name_.find(fold_case(columns[index].name));
    if (found == by_name_.end()) return std::nullopt;
    if (!widens_to(columns[index], stored_type(data_[found->second]))) return std::nullopt;
    sources[found->second] = index;
  }
  return sources;
}

void Segment::write(const StackedPart& part, const Sources& sources, const Batch& batch) {
  const std::int64_t rows = batch.rows.size();
  Arrays arrays;
  for (std::size_t index = 0; index < data_.size(); ++index) {
    const ColumnType type = stored_type(data_[index]);
    const std::optional<std::size_t> source = sources[index];
    arrays.push_back(source ? convert_column(batch.columns[*source], part.part.columns[*source].type, type)
                            : require(arrow::MakeArrayOfNull(arrow_type(type), rows), "make an empty column"));
  }
  for (const Column& column : origin_) arrays.push_back(origin_values(column, part, batch.rows));
  for (; !room_.empty() && room_[0].first_row == rows_; room_ = room_.subspan(1)) {
    writer_->end_row_group();
    rows_ += room_[0].rows;
  }
  writer_->write(arrays, rows);
  rows_ += rows;
}

void Segment::close() {
  if (writer_) writer_->close();
  writer_.reset();
}

bool Segment::stores(const std::vector<Column>& data, const std::vector<Column>& origin) const {
  return origin_ == origin && std::ranges::equal(data_, data, [](const Column& own, const Column& wanted) {
           return own.name == wanted.name && arrow_type(own.type)->Equals(*arrow_type(wanted.type));
         });
}

void Segment::replay(const StackedPart& part, const std::function<void(const Batch&)>& consume) {
  if (!reader_) reader_ = std::make_unique<TableFile>(file_.path());
  std::vector<std::size_t> stored_at;
  stored_at.reserve(part.part.columns.size());
  for (const PartColumn& column : part.part.columns) stored_at.push_back(by_name_.at(fold_case(column.name)));
  std::int64_t done = 0;
  reader_->read(part.first_row, part.part.rows.size(), [&](const std::shared_ptr<arrow::RecordBatch>& stored) {
    Batch batch{.rows = part.part.rows.slice(done, stored->num_rows())};
    for (std::size_t index = 0; index < stored_at.size(); ++index) {
      const int at = static_cast<int>(stored_at[index]);
      batch.columns.push_back(
          convert_column(stored->column(at), reader_->columns()[at].type, part.part.columns[index].type));
    }
    done += stored->num_rows();
    consume(batch);
  });
}

}  // namespace sheaf
