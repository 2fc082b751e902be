#include "refresh/reuse.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "table/stacking/column_union.h"
#include "table/stacking/origin_columns.h"

namespace sheaf {
namespace {

// Rows that follow each other both in a stored table and in the new one.
struct SharedRun {
  const StoredTable* table = nullptr;
  std::int64_t stored_row = 0;
  std::int64_t new_row = 0;
  std::int64_t rows = 0;
};

bool is_stored_as_planned(const Plan& plan, const PlannedPart& planned) {
  const auto held =
      std::ranges::equal_range(planned.table->parts, planned.stored.first_row, {}, &StackedPart::first_row);
  return std::ranges::any_of(held, [&](const StackedPart& each) { return plan.is_stored_as(planned, each); });
}

std::vector<SharedRun> shared_runs(const Plan& plan, const std::vector<Column>& columns) {
  std::vector<SharedRun> runs;
  std::map<const StoredTable*, bool> has_columns;
  std::int64_t next_row = 0;
  for (const PlannedPart& planned : plan.parts) {
    const SharedRun run{planned.table.get(), planned.stored.first_row, next_row, planned.rows()};
    next_row += run.rows;
    if (!has_columns.contains(run.table)) has_columns[run.table] = run.table->columns == columns;
    if (run.rows == 0 || !has_columns[run.table] || !is_stored_as_planned(plan, planned)) continue;
    SharedRun* last = runs.empty() ? nullptr : &runs.back();
    if (last != nullptr && last->table == run.table && last->stored_row + last->rows == run.stored_row &&
        last->new_row + last->rows == run.new_row) {
      last->rows += run.rows;
    } else {
      runs.push_back(run);
    }
  }
  return runs;
}

// A small group at either end is left to be encoded with the new rows beside it, or each change would leave one more.
std::vector<ReusedGroup> groups_within(const SharedRun& run) {
  const std::vector<std::int64_t> sizes = run.table->file.group_sizes();
  std::vector<ReusedGroup> groups;
  std::int64_t start = 0;
  for (int index = 0; index < std::ssize(sizes); start += sizes[index++]) {
    if (start < run.stored_row || start + sizes[index] > run.stored_row + run.rows) continue;
    groups.push_back(
        {run.table->path, run.table->file.footer(), index, run.new_row + start - run.stored_row, sizes[index]});
  }
  const auto is_small = [&](const ReusedGroup& group) {
    return sizes.size() == 1 || 2 * group.rows < std::ranges::max(sizes);
  };
  if (!groups.empty() && is_small(groups.back())) groups.pop_back();
  if (!groups.empty() && is_small(groups.front())) groups.erase(groups.begin());
  return groups;
}

}  // namespace

Reuse find_reusable_groups(const Work& work, const Plan& plan) {
  ColumnUnion united;
  std::vector<Parameter> parameters;  // The latest first, since it gives its column the type.
  for (const PlannedPart& planned : plan.parts) united.add(planned.part_columns(), {});
  for (const PlannedPart& planned : plan.parts | std::views::reverse)
    parameters.append_range(plan.files[planned.stored.file].parameters);
  if (!united.clashes().empty()) return {};
  Reuse reuse{.data = united.columns()};
  reuse.origin = origin_schema(work.settings.reading.origin_columns, reuse.data, parameters);
  std::vector<Column> columns = reuse.data;
  columns.append_range(reuse.origin);
  for (const SharedRun& run : shared_runs(plan, columns)) reuse.groups.append_range(groups_within(run));
  return reuse;
}

}  // namespace sheaf
