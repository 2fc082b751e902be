#include "formats/xlsb/sheet.h"

#include <utility>

#include "base/error.h"
#include "cells/block_builder.h"
#include "formats/biff/sum_tokens.h"
#include "formats/containers/damage.h"
#include "formats/containers/index_budget.h"

namespace sheaf {
namespace {

class XlsbCellReader {
 public:
  XlsbCellReader(XlsbRecords& records, const BiffStyles& styles, const SharedStrings& strings, bool recalculates,
                 BlockBuilder& cells)
      : records_(records), styles_(styles), strings_(strings), recalculates_(recalculates), cells_(cells) {}

  // Reads to the end of the sheet's cells, or until no more are wanted.
  void read(const std::stop_token& stop) {
    constexpr int kShortStep = std::to_underlying(XlsbRecord::short_blank) - std::to_underlying(XlsbRecord::blank);
    while (records_.next()) {
      const XlsbRecord type = records_.type();
      Fields body = records_.body();
      if (type == XlsbRecord::row) {
        if (!cells_.wanted()) return;
        throw_if_cancelled(stop);
        start_row(body);
      } else if (type < XlsbRecord::short_blank || type == XlsbRecord::rich_text) {
        next_column_ = body.u32();
        read_cell(type, body);
      } else if (type <= XlsbRecord::short_shared_text) {
        read_cell(static_cast<XlsbRecord>(std::to_underlying(type) - kShortStep), body);
      } else if (type == XlsbRecord::shared_formula && body.size() > 16) {
        // It follows the first of the cells that share it.
        const auto pattern = biff_sum(take_tokens(body.skip(16), Biff::xlsb), Biff::xlsb);
        shared_sums_.set(last_shared_, pattern);
        add_sum(pattern, next_column_ - 1);
      } else if (type == XlsbRecord::end_cells) {
        return;
      }
    }
    fail_damaged("one of its sheets ends before its cells do");
  }

 private:
  // BrtRowHdr in [MS-XLSB].
  void start_row(Fields body) {
    const std::uint32_t index = body.u32();
    constexpr std::uint32_t kSheetRows = 1 << 20;
    if (index >= kSheetRows) fail_damaged("it has a row beyond the last of a sheet");
    row_ = index + 1;
    next_column_ = 0;
    const unsigned flags = body.size() > 7 ? body.skip(7).u8() : 0;
    if ((flags & 0x17) != 0) cells_.describe_row(row_, (flags & 0x10) != 0, flags & 7);
  }

  // [MS-XLSB] 2.5.9. A formula's record starts with its result.
  void read_cell(XlsbRecord type, Fields body) {
    if (row_ == 0) fail_damaged("it has a cell that is in no row");
    const std::uint32_t column = next_column_++;
    const std::uint32_t style = body.u32() & 0xFFFFFF;
    read_value(type, column, style, body);
    if (type >= XlsbRecord::formula_text && type <= XlsbRecord::formula_error) read_formula(column, body);
    styles_.add_look(cells_, row_, column, style);
  }

  void read_formula(std::uint32_t column, Fields body) {
    if (Cell* added = cells_.last_added(row_, column)) added->unsure = recalculates_;
    if (body.size() < 2) return;
    Fields tokens = take_tokens(body.skip(2), Biff::xlsb);
    if (!points_to_shared_formula(tokens)) return add_sum(biff_sum(tokens, Biff::xlsb), column);
    // The row of the first cell that shares it is in the token, and the column in the data after the tokens.
    last_shared_ = std::uint64_t{tokens.skip(1).u32()} << 32 | (body.size() >= 8 ? body.skip(4).u32() : 0);
    add_sum(shared_sums_.find(last_shared_), column);
  }

  void add_sum(const std::optional<SumPattern>& pattern, std::uint32_t column) {
    if (const auto sum = pattern ? pattern->at(row_, column) : std::nullopt) cells_.add_sum(*sum);
  }

  [[gnu::always_inline]] void read_value(XlsbRecord type, std::uint32_t column, std::uint32_t style, Fields& body) {
    switch (type) {
      case XlsbRecord::rk: return cells_.add(row_, column, styles_.cell(rk_number(body.u32()), style));
      case XlsbRecord::real:
      case XlsbRecord::formula_number: return cells_.add(row_, column, styles_.cell(body.f64(), style));
      case XlsbRecord::shared_text: return strings_.add_cell(cells_, row_, column, body.u32());
      case XlsbRecord::boolean:
      case XlsbRecord::formula_boolean: return cells_.add(row_, column, Cell::of_boolean(body.u8() != 0));
      case XlsbRecord::error:
      case XlsbRecord::formula_error: return cells_.add(row_, column, biff_error_cell(body.u8()));
      case XlsbRecord::text:
      case XlsbRecord::formula_text: return cells_.add_text(row_, column, records_.take_text(body));
      case XlsbRecord::rich_text: return cells_.add_text(row_, column, records_.take_text(body.skip(1)));
      default: return;
    }
  }

  XlsbRecords& records_;
  const BiffStyles& styles_;
  const SharedStrings& strings_;
  bool recalculates_;
  BlockBuilder& cells_;
  SharedSums shared_sums_;
  std::uint64_t last_shared_ = 0;
  std::uint32_t row_ = 0;
  std::uint32_t next_column_ = 0;
};

}  // namespace

SheetNotes read_xlsb_sheet(XlsbRecords records, const BiffStyles& styles,
                           const std::shared_ptr<const SharedStrings>& strings, bool recalculates,
                           const BlockSink& sink, const Effort& effort) {
  BlockBuilder cells(sink);
  cells.keep_alive(strings);
  SheetNotes notes;
  IndexBudget budget;
  bool has_cells = false;
  while (cells.wanted() && records.next()) {
    if (records.type() == XlsbRecord::begin_cells) {
      has_cells = true;
      XlsbCellReader(records, styles, *strings, recalculates, cells).read(effort.stop);
    } else if (records.type() == XlsbRecord::merge) {
      Fields body = records.body();
      budget.spend();
      notes.merges.push_back(take_area(body, Biff::xlsb));
    } else if (records.type() == XlsbRecord::columns && records.body().size() > 16) {
      Fields body = records.body();
      const CellRange columns{.first_column = body.u32(), .last_column = body.u32()};
      if ((body.skip(8).u8() & 1) == 0) continue;
      budget.spend();
      notes.hidden_columns.push_back(columns);
    }
  }
  if (!has_cells) fail_damaged("one of its sheets has no place for cells");
  cells.finish();
  return notes;
}

}  // namespace sheaf
