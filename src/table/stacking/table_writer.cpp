#include "table/stacking/table_writer.h"

#include <arrow/memory_pool.h>
#include <malloc.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "table/stacking/origin_columns.h"

namespace sheaf {
namespace {

// Rows are held back this long before a segment is opened, so that small files settle their schema among themselves.
constexpr std::int64_t kMostHeldBytes = 4 << 20;

// Each stage leaves both heaps large, and their free room is seldom of the sizes that the next one needs.
void return_free_memory() {
  arrow::default_memory_pool()->ReleaseUnused();
  ::malloc_trim(0);
}

}  // namespace

TableWriter::TableWriter(std::string scratch_prefix, const std::vector<std::string>& origin_columns)
    : scratch_prefix_(std::move(scratch_prefix)), origin_columns_(origin_columns) {}

void TableWriter::reuse(const Reuse& reuse) {
  return_free_memory();
  reused_ = reuse.groups;
  open_ = std::make_shared<Segment>(scratch_prefix_, reuse.data, reuse.origin);
  open_->leave_room(reuse.groups);
}

void TableWriter::start_input(std::size_t index) {
  drop_unended();
  input_ = index;
  origin_ = {};
  member_.clear();
}

void TableWriter::stop_writing() { writing_ = false; }

void TableWriter::set_origin(Origin origin) {
  for (const Parameter& parameter : origin.parameters) {
    std::erase_if(parameters_, [&](const Parameter& known) { return known.variable == parameter.variable; });
    parameters_.push_back(parameter);
  }
  origin_ = std::move(origin);
}

void TableWriter::begin(const std::string& sheet, const std::vector<PartColumn>& columns) {
  drop_unended();
  entries_.push_back({.stacked = {input_, origin_, Part{.sheet = sheet, .columns = columns, .member = member_}}});
  if (!writing_ || !open_) return;
  if (open_->sources_in(columns)) return write_held();
  std::exchange(open_, nullptr)->close();
}

void TableWriter::write(Batch batch) {
  if (!writing_) return;
  Entry& entry = entries_.back();
  if (entry.segment) return entry.segment->write(entry.stacked, entry.sources, batch);
  held_bytes_ += bytes_of(batch.columns);
  entry.held.push_back(std::move(batch));
  if (held_bytes_ > kMostHeldBytes) write_held();
}

void TableWriter::end(Part part) {
  Entry& entry = entries_.back();
  ended_columns_.add(part.columns, {});
  entry.stacked.part = std::move(part);
  entry.ended = true;
}

void TableWriter::discard() {
  while (!entries_.empty() && entries_.back().stacked.input == input_) drop_last();
}

void TableWriter::leave_out(const std::set<std::string>& paths) {
  const auto is_left_out = [&](const Entry& entry) { return paths.contains(entry.stacked.path()); };
  first_held_ -= std::ranges::count_if(entries_ | std::views::take(first_held_), is_left_out);
  std::erase_if(entries_, is_left_out);
}

void TableWriter::drop_unended() {
  if (!entries_.empty() && !entries_.back().ended) drop_last();
}

// Rows that are already in a segment stay there, and the last pass leaves them out.
void TableWriter::drop_last() {
  for (const Batch& batch : entries_.back().held) held_bytes_ -= bytes_of(batch.columns);
  entries_.pop_back();
  first_held_ = std::min(first_held_, entries_.size());
  if (open_.use_count() == 1) open_.reset();
}

void TableWriter::write_held() {
  for (; first_held_ < entries_.size(); ++first_held_) {
    Entry& entry = entries_[first_held_];
    place(entry);
    for (const Batch& batch : std::exchange(entry.held, {})) open_->write(entry.stacked, entry.sources, batch);
  }
  held_bytes_ = 0;
}

void TableWriter::place(Entry& entry) {
  const std::vector<PartColumn>& own = entry.stacked.part.columns;
  std::optional<Segment::Sources> sources = open_ ? open_->sources_in(own) : std::nullopt;
  if (!sources) {
    if (open_) open_->close();
    ColumnUnion columns = ended_columns_;
    columns.add(entries_.back().stacked.part.columns, {});
    columns.add(own, {});  // Last, so that its types stand where they clash.
    const std::vector<Column> data = columns.columns();
    open_ = std::make_shared<Segment>(scratch_prefix_, data, origin_for(data));
    sources = open_->sources_in(own);
  }
  entry.segment = open_;
  entry.sources = std::move(sources.value());
  entry.stacked.first_row = open_->rows();
}

std::vector<Column> TableWriter::origin_for(const std::vector<Column>& data) const {
  return origin_schema(origin_columns_, data, parameters_);
}

std::vector<const StackedPart*> TableWriter::parts() const {
  std::vector<const StackedPart*> parts;
  for (const Entry& entry : entries_) {
    if (entry.ended) parts.push_back(&entry.stacked);
  }
  return parts;
}

std::shared_ptr<Segment> TableWriter::copy_into_one(const std::vector<Column>& data, const std::stop_token& stop) {
  if (open_) std::exchange(open_, nullptr)->close();
  auto whole = std::make_shared<Segment>(scratch_prefix_, data, origin_for(data));
  for (Entry& entry : entries_) {
    const Segment::Sources sources = whole->sources_in(entry.stacked.part.columns).value();
    const auto copy = [&](const Batch& batch) {
      throw_if_cancelled(stop);
      whole->write(entry.stacked, sources, batch);
    };
    // Each segment's file goes with the last entry that holds it.
    if (entry.segment) std::exchange(entry.segment, nullptr)->replay(entry.stacked, copy);
    std::ranges::for_each(std::exchange(entry.held, {}), copy);
  }
  return whole;
}

bool TableWriter::is_all_in_open_segment(const std::vector<Column>& data) const {
  return open_->stores(data, origin_for(data)) &&
         std::ranges::all_of(entries_, [&](const Entry& entry) { return entry.segment == open_; });
}

TemporaryFile TableWriter::splice(const std::vector<Column>& data, const std::stop_token& stop) {
  write_held();
  if (!is_all_in_open_segment(data)) {
    throw std::logic_error("the parts do not have the columns of the reused row groups");
  }
  open_->close();
  return_free_memory();
  TemporaryFile whole(scratch_prefix_);
  splice_row_groups(open_->take_file().path(), reused_, whole.path(), stop);
  return whole;
}

Stacked TableWriter::finish(const std::vector<Column>& data, const std::stop_token& stop) {
  drop_unended();
  std::int64_t rows = 0;
  for (const Entry& entry : entries_) rows += entry.stacked.part.rows.size();
  const std::vector<Column> origin = origin_for(data);
  const bool is_whole = open_ && open_->rows() == rows && is_all_in_open_segment(data);
  const auto close = [](const std::shared_ptr<Segment>& whole) {
    whole->close();
    return whole->take_file();
  };
  Stacked stacked{.file = !reused_.empty() ? splice(data, stop) : close(is_whole ? open_ : copy_into_one(data, stop)),
                  .columns = data};
  stacked.columns.insert(stacked.columns.end(), origin.begin(), origin.end());
  for (Entry& entry : entries_) {
    entry.stacked.first_row = std::exchange(stacked.rows, stacked.rows + entry.stacked.part.rows.size());
    stacked.parts.push_back(std::move(entry.stacked));
  }
  return stacked;
}

}  // namespace sheaf
