#include "table/stack.h"

#include <arrow/array/array_base.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "table/stacking/input_relay.h"
#include "table/stacking/origin_columns.h"
#include "table/stacking/stack_findings.h"
#include "table/stacking/stacked_copies.h"
#include "table/stacking/table_writer.h"
#include "table/stacking/unproved_spelling.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

// Returns the findings of the inputs that are bad.
Findings read_inputs(const StackJob& job, const Effort& effort, TableWriter& writer) {
  Findings problems;
  InputRelay relay(job, effort);
  for (std::size_t index = 0; index < job.inputs; ++index) {
    throw_if_cancelled(effort.stop);
    writer.start_input(index);
    try {
      relay.deliver(index, writer);
    } catch (const Error& error) {
      if (error.failure() != Failure::bad_file) throw;
      append(problems, error.findings());
      writer.discard();
      writer.stop_writing();
    }
    if (job.progress) job.progress(index + 1);
  }
  return problems;
}

Finding no_rows_error(PartList parts, bool has_columns) {
  if (!has_columns) {
    return make_error("no_rows", "there is no table: every file was left out or is empty.",
                      "Check the files and the settings.");
  }
  return make_error(
             "no_rows",
             parts.size() == 1 ? "there are no rows under the header." : "none of the files has rows under its header.",
             "If an empty table is right, set allow_empty: true.", parts.size() == 1 ? place_of(*parts[0]) : Place())
      .with_fix("Accept an empty table", {{"allow_empty", true}});
}

// The parts' digests stand for their values, so the table is not read again for this.
std::string table_digest(const Stacked& table, std::size_t data_columns) {
  Digest digest;
  for (const Column& column : table.columns) digest.add(column.name).add(type_name(column.type));
  RowNumbers one_row;
  one_row.add(1);
  for (const StackedPart& part : table.parts) {
    if (part.part.rows.size() == 0) continue;
    digest.add(part.part.digest);
    for (const Column& column : std::span(table.columns).subspan(data_columns)) {
      std::string text;
      if (column.name == "_row") {
        for (const RowNumbers::Run& run : part.part.rows.runs()) text += fmt::format("{}+{} ", run.first, run.count);
      } else if (const auto value = origin_values(column, part, one_row); value->IsValid(0)) {
        append_value(text, *value, column.type, 0);
      }
      digest.add(text);
    }
  }
  return digest.hex();
}

}  // namespace

Stacked stack(const StackJob& job, const Effort& effort) {
  TableWriter writer(job.scratch_prefix, job.settings.origin_columns);
  if (!job.reuse.groups.empty()) writer.reuse(job.reuse);
  Findings findings = read_inputs(job, effort, writer);
  const bool all_read = findings.empty();

  StackedCopies copies = stacked_copies(writer.parts(), job.finds_copies);
  writer.leave_out(copies.left_out);
  const std::vector<const StackedPart*> parts = writer.parts();
  ColumnUnion united;
  for (const StackedPart* part : parts) united.add(part->part.columns, place_of(*part));
  const std::vector<Column> data = united.columns();
  Findings own = united.clashes();
  for (const StackedPart* part : parts) {
    Findings of_part = part->part.findings;
    locate(of_part, part->path());
    append(own, std::move(of_part));
  }
  // A doubt stands in for the warning about its column, and for the clash of types that follows from it.
  Findings doubts = unproved_spellings(parts, job.earlier_spellings);
  job.settings.drop_accepted(doubts);
  std::erase_if(own, [&](const Finding& finding) {
    return std::ranges::any_of(doubts, [&](const Finding& doubt) {
      return doubt.place.column == finding.place.column && doubt.place.file == finding.place.file &&
             (finding.code == doubt.code || finding.code == "type_clash");
    });
  });
  append(findings, std::move(doubts));
  append(findings, std::move(own));
  append(findings, std::move(copies.findings));
  Findings unrelated = unrelated_parts(parts);
  job.settings.drop_accepted(unrelated);
  // One cause gives one finding. Of several files that hold another table, the first stands for all.
  append(findings, unrelated.empty() ? uneven_columns(parts, data) : Findings{std::move(unrelated[0])});
  job.settings.drop_accepted(findings);
  const bool is_sound = !has_error(findings);
  if (all_read) {
    if (!data.empty()) append(findings, unknown_columns(parts, job.settings));
    const bool has_rows =
        std::ranges::any_of(parts, [](const StackedPart* part) { return part->part.rows.size() > 0; });
    if (data.empty() || (!has_rows && !job.settings.allow_empty))
      findings.push_back(no_rows_error(parts, !data.empty()));
  }
  job.settings.drop_accepted(findings);
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  if (has_error(findings) && !(job.may_be_partial && is_sound)) throw Error(Failure::failed, std::move(findings));

  Stacked stacked = writer.finish(data, effort.stop);
  stacked.digest = table_digest(stacked, data.size());
  stacked.findings = std::move(findings);
  return stacked;
}

}  // namespace sheaf
