// Writes parts in order, before the table's schema can be known. Parquet needs its schema first, so parts are written
// on trust; one that does not fit starts a new segment, and a last pass then copies all segments into one file.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "table/stack.h"
#include "table/stacking/column_union.h"
#include "table/stacking/segment.h"

namespace sheaf {

class TableWriter : public StackInput {
 public:
  TableWriter(std::string scratch_prefix, const std::vector<std::string>& origin_columns);

  // Before the first input: see StackJob::reuse.
  void reuse(const Reuse& reuse);
  // What follows belongs to this input.
  void start_input(std::size_t index);
  // Once the table is bound to fail, parts are still listed, but their rows are let go.
  void stop_writing();

  void set_origin(Origin origin) override;
  void set_member(const std::string& member) override { member_ = member; }
  void begin(const std::string& sheet, const std::vector<PartColumn>& columns) override;
  void write(Batch batch) override;
  void end(Part part) override;
  void discard() override;

  // Once all inputs have ended: takes the parts of these files out of the table.
  void leave_out(const std::set<std::string>& paths);

  // Those that were ended and not discarded.
  std::vector<const StackedPart*> parts() const;
  // `data` must be the union of their columns. Fills in all but the digest and the findings.
  Stacked finish(const std::vector<Column>& data, const std::stop_token& stop);

 private:
  struct Entry {
    StackedPart stacked;  // Until finish(), its first row counts within the segment.
    bool ended = false;
    std::vector<Batch> held;
    std::shared_ptr<Segment> segment;
    Segment::Sources sources;
  };

  void drop_last();
  void drop_unended();
  void write_held();
  void place(Entry& entry);
  std::vector<Column> origin_for(const std::vector<Column>& data) const;
  bool is_all_in_open_segment(const std::vector<Column>& data) const;
  TemporaryFile splice(const std::vector<Column>& data, const std::stop_token& stop);
  std::shared_ptr<Segment> copy_into_one(const std::vector<Column>& data, const std::stop_token& stop);

  std::string scratch_prefix_;
  const std::vector<std::string>& origin_columns_;
  std::size_t input_ = 0;
  Origin origin_;
  std::string member_;
  bool writing_ = true;
  std::deque<Entry> entries_;
  std::size_t first_held_ = 0;  // Entries before this one are in their segments.
  std::int64_t held_bytes_ = 0;
  ColumnUnion ended_columns_;          // It may hold those of discarded parts too, which costs a last pass at worst.
  std::vector<Parameter> parameters_;  // The latest of each variable.
  std::shared_ptr<Segment> open_;
  std::vector<ReusedGroup> reused_;
};

}  // namespace sheaf
