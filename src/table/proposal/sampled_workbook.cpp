#include "table/proposal/sampled_workbook.h"

#include "table/sheet/read_sheets.h"
#include "table/sheet/sheet_choice.h"

namespace sheaf {

const SampledWorkbook::HeldSheet& SampledWorkbook::hold(std::size_t sheet, const Effort& effort) {
  constexpr std::size_t kMostCells = 64 << 10;
  constexpr std::size_t kMostTextBytes = 8 << 20;
  if (const auto found = held_.find(sheet); found != held_.end()) return found->second;
  HeldSheet held;
  std::size_t cells = 0;
  std::size_t text_bytes = 0;
  const auto take = [&](CellBlock block) {
    held.is_cut = cells >= kMostCells || text_bytes >= kMostTextBytes;
    if (held.is_cut) return false;
    // Blocks differ in size with the number of cores, so the sample ends by a count, which is the same on every run.
    std::size_t rows = 0;
    for (; rows < block.rows.size() && cells < kMostCells && text_bytes < kMostTextBytes; ++rows) {
      cells += block.rows[rows].count;
      for (const Cell& cell : block.cells_of(block.rows[rows])) text_bytes += cell.text_bytes();
    }
    held.is_cut = rows < block.rows.size();
    if (held.is_cut) {
      block.cells.resize(block.rows[rows].first);
      block.rows.resize(rows);
    }
    block.cells.shrink_to_fit();
    held.blocks.push_back(std::move(block));
    return !held.is_cut;
  };
  whole_.want_looks();
  held.notes = whole_.read(sheet, take, {.stop = effort.stop});
  return held_.emplace(sheet, std::move(held)).first->second;
}

SheetNotes SampledWorkbook::read(std::size_t sheet, const BlockSink& sink, const Effort& effort) {
  const HeldSheet& held = hold(sheet, effort);
  for (const CellBlock& block : held.blocks) {
    if (!sink(block)) break;
  }
  return held.notes;
}

void read_sample(SampledWorkbook& sample, SheetSettings settings, PartSink& sink, const Effort& effort) {
  for (const ChosenSheet& chosen : choose_sheets(sample, settings)) {
    sample.survey(chosen.index, effort);
    if (!sample.is_cut(chosen.index)) continue;
    for (const char* code : {"totals_disagree", "totals_in_doubt"}) settings.accepted_doubts.push_back({code});
  }
  read_sheets(sample, sample.path(), settings, sink, {.stop = effort.stop});
}

}  // namespace sheaf
