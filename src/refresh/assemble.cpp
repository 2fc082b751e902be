#include "refresh/assemble.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "refresh/reuse.h"
#include "table/rules/part_digest.h"

namespace sheaf {
namespace {

bool holds_plan(const StoredTable& table, const Plan& plan) {
  return std::ranges::equal(plan.parts, table.parts, std::bind_front(&Plan::is_stored_as, &plan));
}

std::shared_ptr<StoredTable> existing_table(const Work& work, const Plan& plan) {
  const ReadSettings& reading = work.settings.reading;
  if (!plan.has_rows() && !reading.allow_empty) return nullptr;
  if (work.snapshot && work.previous.origin_columns == reading.origin_columns &&
      work.previous.rules == reading.common.fingerprint && holds_plan(*work.snapshot, plan)) {
    return work.snapshot;
  }
  if (plan.parts.empty()) return nullptr;
  const std::shared_ptr<StoredTable>& staged = plan.parts.front().table;
  return staged != work.snapshot && !has_error(staged->findings) && holds_plan(*staged, plan) ? staged : nullptr;
}

// The pieces of a part that no reused group holds. `first_row` is its place in the new table.
std::vector<PlannedPart> pieces_to_encode(const PlannedPart& planned, std::int64_t first_row, const Reuse& reuse) {
  const std::int64_t end = first_row + planned.rows();
  const auto end_of = [](const ReusedGroup& group) { return group.first_row + group.rows; };
  auto group = std::ranges::upper_bound(reuse.groups, first_row, {}, end_of);
  if (group == reuse.groups.end() || group->first_row >= end) return {planned};
  std::vector<PlannedPart> pieces;
  for (std::int64_t row = first_row; row < end; row = end_of(*group++)) {
    const bool is_last = group == reuse.groups.end() || group->first_row >= end;
    const std::int64_t count = (is_last ? end : group->first_row) - row;
    if (count > 0) pieces.push_back(planned.part_of(row - first_row, count));
    if (is_last) break;
  }
  return pieces;
}

void copy_part(const PlannedPart& planned, const std::vector<PlannedPart>& pieces, const KnownFile& file,
               StackInput& input, const std::stop_token& stop) {
  Part part = planned.stored.part;
  std::optional<PartDigest> digest;
  if (planned.is_altered()) {
    part.columns = planned.part_columns();
    part.rows = {};
    digest.emplace(part.columns);
  }
  input.set_origin(origin_of(file, planned.stored));
  input.set_member(part.member);
  input.begin(part.sheet, part.columns);
  const auto write = [&](Batch batch) {
    throw_if_cancelled(stop);
    if (digest) {
      digest->add(batch);
      part.rows.add(batch.rows);
    }
    input.write(std::move(batch));
  };
  for (const PlannedPart& piece : pieces) read_part(piece, piece.columns, file.path, write);
  if (digest) part.digest = digest->hex();
  input.end(std::move(part));
}

// The sheets of one reading of a file are one input, as they were when it was read.
std::vector<std::size_t> input_bounds(const std::vector<PlannedPart>& parts) {
  std::vector<std::size_t> bounds;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const StoredPart& stored = parts[i].stored;
    const StoredPart* before = i == 0 ? nullptr : &parts[i - 1].stored;
    if (!before || before->file != stored.file || before->modified_at != stored.modified_at) bounds.push_back(i);
  }
  bounds.push_back(parts.size());
  return bounds;
}

std::shared_ptr<StoredTable> write_table(const Work& work, const Plan& plan) {
  const std::vector<std::size_t> bounds = input_bounds(plan.parts);
  const std::size_t inputs = bounds.size() - 1;
  const Reuse reuse = find_reusable_groups(work, plan);
  std::vector<std::int64_t> first_rows{0};
  for (const PlannedPart& planned : plan.parts) first_rows.push_back(first_rows.back() + planned.rows());
  const auto produce = [&](std::size_t index, StackInput& input, const Effort& effort) {
    for (std::size_t i = bounds[index]; i < bounds[index + 1]; ++i) {
      copy_part(plan.parts[i], pieces_to_encode(plan.parts[i], first_rows[i], reuse),
                plan.files[plan.parts[i].stored.file], input, effort.stop);
    }
  };
  const auto progress = [&](std::size_t done) {
    work.show("writing the table", done, inputs);
    if (done < inputs) return;
    // A wide table's footer needs the room next.
    for (const PlannedPart& planned : plan.parts) planned.table->file.forget_rows();
  };
  StackJob job{work.settings.reading, inputs, produce, progress, work.scratch_folder + "/table"};
  job.reuse = reuse;
  return std::make_shared<StoredTable>(stack(job, work.request.effort));
}

}  // namespace

Assembled assemble(const Work& work, Plan plan) {
  std::shared_ptr<StoredTable> table = existing_table(work, plan);
  if (!table) table = write_table(work, plan);
  Manifest manifest{.connection_id = work.datasource.connection_id,
                    .source = work.settings.source,
                    .rules = work.settings.reading.common.fingerprint,
                    .shaping = work.settings.shaping,
                    .origin_columns = work.settings.reading.origin_columns,
                    .keeps_old_rows = work.keeps_old_rows(),
                    .keys = work.replaces_by_key() ? work.settings.keys : std::vector<std::string>(),
                    .digest = table->digest,
                    .columns = table->columns,
                    .files = std::move(plan.files),
                    .findings = table->findings,
                    .key_findings = std::move(plan.key_findings)};
  for (std::size_t i = 0; i < plan.parts.size(); ++i) {
    StoredPart& stored = manifest.parts.emplace_back(std::move(plan.parts[i].stored));
    stored.first_row = table->parts.at(i).first_row;
    stored.part = table->parts.at(i).part;
  }
  return {std::move(table), std::move(manifest)};
}

}  // namespace sheaf
