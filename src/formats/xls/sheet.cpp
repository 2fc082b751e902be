#include "formats/xls/sheet.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/error.h"
#include "cells/block_builder.h"
#include "formats/biff/sum_tokens.h"
#include "formats/containers/damage.h"
#include "formats/containers/index_budget.h"
#include "formats/xls/tables.h"

namespace sheaf {
namespace {

// Calls `visit(type, offset)` for the sheet's own records, while it returns true. A chart within the sheet has a BOF
// and an EOF of its own, and between them copies of the values that it plots, stored as cells are.
template <class Visit>
void each_sheet_record(XlsRecords& records, Visit visit) {
  std::int64_t depth = 0;
  do {
    const std::int64_t offset = records.offset();
    const XlsRecord type = records.next();
    if (type == XlsRecord::bof) {
      ++depth;
    } else if (type == XlsRecord::eof) {
      --depth;
    } else if (depth == 1 && !visit(type, offset)) {
      return;
    }
  } while (depth > 0);
}

bool holds_xls_cells(XlsRecord type) {
  using enum XlsRecord;
  return type == number || type == rk || type == shared_label || type == multiple_rk || type == bool_or_error ||
         type == label || type == rich_label || type == formula || type == biff3_formula || type == biff4_formula;
}

// A first pass finds whether the rows are stored in order, as Excel stores them. Libraries that write each cell as they
// are given it do not, and their sheets are read through a sorted index.
class XlsSheetReader {
 public:
  XlsSheetReader(const CompoundStream& stream, const XlsGlobals& globals, XlsExtent extent, const BlockSink& sink,
                 const Effort& effort)
      : stream_(stream),
        globals_(globals),
        extent_(extent),
        stop_(effort.stop),
        text_(globals.unicode, globals.code_page),
        cells_(sink) {
    cells_.keep_alive(globals.strings);
  }

  SheetNotes read() && {
    survey();
    if (in_order_) {
      read_as_stored();
    } else {
      read_sorted();
    }
    cells_.finish();
    add_warnings();
    return std::move(notes_);
  }

 private:
  static constexpr std::uint8_t kOutlineLevel = 0x07;
  static constexpr std::uint8_t kHiddenRow = 0x20;

  void survey() {
    XlsRecords records(stream_, extent_);
    XlsTables tables(globals_);
    std::uint16_t last_row = 0;
    each_sheet_record(records, [&](XlsRecord type, std::int64_t) {
      if (holds_xls_cells(type)) {
        const std::uint16_t row = records.body().u16();
        in_order_ &= row >= std::exchange(last_row, row);
        ++cell_records_;
      } else if (type == XlsRecord::merges) {
        read_merges(records.body());
      } else if (type == XlsRecord::uncalculated) {
        uncalculated_ = true;
      } else if (type >= XlsRecord::biff2_integer && type <= XlsRecord::biff2_bool_or_error) {
        refuse_old_xls();
      } else if (type == XlsRecord::row) {
        read_row(records.body());
      } else if (type == XlsRecord::columns) {
        read_columns(records.body());
      } else {
        tables.read(type, records);
      }
      return true;
    });
    note_totals_rows(tables.all(), notes_);
  }

  // [MS-XLS] 2.4.221.
  void read_row(Fields& body) {
    if (body.size() < 13) return;
    const std::uint16_t index = body.u16();
    const std::uint8_t flags = body.skip(10).u8() & (kHiddenRow | kOutlineLevel);
    if (flags == 0) return;
    row_flags_.resize(1 << 16);
    row_flags_[index] = flags;
  }

  // [MS-XLS] 2.4.53.
  void read_columns(Fields& body) {
    if (body.size() < 9) return;
    const CellRange columns{.first_column = body.u16(), .last_column = body.u16()};
    if ((body.skip(4).u8() & 1) == 0) return;
    budget_.spend();
    notes_.hidden_columns.push_back(columns);
  }

  void start_row() {
    throw_if_cancelled(stop_);
    if (row_flags_.empty()) return;
    cells_.describe_row(row_, (row_flags_[row_ - 1] & kHiddenRow) != 0, row_flags_[row_ - 1] & kOutlineLevel);
  }

  // [MS-XLS] 2.4.168.
  void read_merges(Fields& body) {
    for (std::uint16_t left = body.u16(); left > 0 && body.size() >= 8; --left) {
      budget_.spend();
      notes_.merges.push_back(take_area(body, Biff::xls));
    }
  }

  void read_as_stored() {
    XlsRecords records(stream_, extent_);
    each_sheet_record(records, [&](XlsRecord type, std::int64_t) {
      if (holds_xls_cells(type)) read_cells(type, records);
      return cells_.wanted();
    });
  }

  void read_sorted() {
    constexpr std::int64_t kMostSortedBytes = 320 << 20;  // A sheet full of numbers, to the format's last cell.
    const std::int64_t size = extent_.end - extent_.begin;
    if (size > kMostSortedBytes) fail_damaged("its rows are out of order, and too many to be sorted");
    XlsRecords records(stream_, extent_, size);
    std::vector<std::pair<std::uint16_t, std::uint32_t>> places;
    places.reserve(cell_records_);
    each_sheet_record(records, [&](XlsRecord type, std::int64_t offset) {
      if (holds_xls_cells(type)) places.emplace_back(records.body().u16(), offset - extent_.begin);
      return true;
    });
    std::ranges::sort(places);
    for (const auto& [row, offset] : places) {
      if (!cells_.wanted()) return;
      records.seek(extent_.begin + offset);
      read_cells(records.next(), records);
    }
  }

  void read_cells(XlsRecord type, XlsRecords& records) {
    Fields& body = records.body();
    const std::uint32_t row = body.u16() + 1;
    const std::uint32_t column = body.u16();
    if (row != std::exchange(row_, row)) start_row();
    if (type == XlsRecord::multiple_rk) return read_multiple_rk(column, body);
    const std::uint16_t style = body.u16();
    read_value(type, column, style, records);
    globals_.styles.add_look(cells_, row, column, style);
  }

  [[gnu::always_inline]] void read_value(XlsRecord type, std::uint32_t column, std::uint16_t style,
                                         XlsRecords& records) {
    Fields& body = records.body();
    const std::uint32_t row = row_;
    switch (type) {
      case XlsRecord::number: return cells_.add(row, column, globals_.styles.cell(body.f64(), style));
      case XlsRecord::rk: return cells_.add(row, column, globals_.styles.cell(rk_number(body.u32()), style));
      case XlsRecord::shared_label: return globals_.strings->add_cell(cells_, row, column, body.u32());
      case XlsRecord::label:
      case XlsRecord::rich_label: return cells_.add_text(row, column, text_.take(records, 2));
      case XlsRecord::bool_or_error: {
        const std::uint8_t value = body.u8();
        return cells_.add(row, column, body.u8() != 0 ? biff_error_cell(value) : Cell::of_boolean(value != 0));
      }
      default: return read_formula(column, style, records);
    }
  }

  // [MS-XLS] 2.4.175: a style and a number for each column, then the last column's number.
  void read_multiple_rk(std::uint32_t column, Fields& body) {
    for (; body.size() >= 6; ++column) {
      const std::uint16_t style = body.u16();
      cells_.add(row_, column, globals_.styles.cell(rk_number(body.u32()), style));
      globals_.styles.add_look(cells_, row_, column, style);
    }
  }

  // [MS-XLS] 2.4.127.
  void read_formula(std::uint32_t column, std::uint16_t style, XlsRecords& records) {
    constexpr std::uint16_t kCalculateOnLoad = 2;
    const std::uint64_t result = records.body().u64();
    const bool on_load = (records.body().u16() & kCalculateOnLoad) != 0;
    const std::optional<SumPattern> pattern = read_sum(records);
    read_result(result, column, style, records);
    if (Cell* added = cells_.last_added(row_, column)) added->unsure = on_load || uncalculated_;
    if (const auto sum = pattern ? pattern->at(row_, column) : std::nullopt) cells_.add_sum(*sum);
  }

  // A formula that cells share follows the first of them, in a record of its own. Excel 95 has other tokens.
  std::optional<SumPattern> read_sum(XlsRecords& records) {
    if (!globals_.unicode || records.body().size() < 4) return std::nullopt;
    Fields tokens = take_tokens(records.body().skip(4), Biff::xls);
    if (!points_to_shared_formula(tokens)) return biff_sum(tokens, Biff::xls);
    const std::uint32_t first_cell = tokens.skip(1).u32();
    if (records.peek() == XlsRecord::shared_formula) {
      records.next();
      Fields& body = records.body();
      if (body.size() > 8) shared_sums_.set(first_cell, biff_sum(take_tokens(body.skip(8), Biff::xls), Biff::xls));
    }
    return shared_sums_.find(first_cell);
  }

  // [MS-XLS] 2.5.133: a result that is no number hides in the bits of a NaN.
  void read_result(std::uint64_t result, std::uint32_t column, std::uint16_t style, XlsRecords& records) {
    enum Result : std::uint8_t { text, boolean, error, empty_text };
    if (result >> 48 != 0xFFFF)
      return cells_.add(row_, column, globals_.styles.cell(std::bit_cast<double>(result), style));
    const auto value = static_cast<std::uint8_t>(result >> 16);
    switch (static_cast<std::uint8_t>(result)) {
      case text: return read_formula_text(column, records);
      case boolean: return cells_.add(row_, column, Cell::of_boolean(value != 0));
      case error: return cells_.add(row_, column, biff_error_cell(value));
      case empty_text: return;
      default: return cells_.add(row_, column, Cell::of_integer(0, CellKind::uncached));
    }
  }

  // The text follows in a record of its own, after any that hold more of the formula.
  void read_formula_text(std::uint32_t column, XlsRecords& records) {
    using enum XlsRecord;
    XlsRecord type = records.peek();
    while (type == shared_formula || type == array_formula || type == data_table || type == continued) {
      records.next();
      type = records.peek();
    }
    if (type != formula_text) return cells_.add(row_, column, Cell::of_integer(0, CellKind::uncached));
    records.next();
    cells_.add_text(row_, column, text_.take(records, 2));
  }

  void add_warnings() {
    if (text_.assumed_code_page()) {
      notes_.findings.push_back(make_warning(
          "assumed_code_page",
          "the workbook does not say how its text is encoded, so it was read as Windows-1252 (western European).",
          "If letters are wrong, open the file in a spreadsheet program that shows them rightly and save it as xlsx."));
    }
  }

  const CompoundStream& stream_;
  const XlsGlobals& globals_;
  XlsExtent extent_;
  std::stop_token stop_;
  XlsText text_;
  BlockBuilder cells_;
  SheetNotes notes_;
  IndexBudget budget_;
  std::size_t cell_records_ = 0;
  SharedSums shared_sums_;
  std::vector<std::uint8_t> row_flags_;  // Empty while no row has any.
  std::uint32_t row_ = 0;
  bool in_order_ = true;
  bool uncalculated_ = false;
};

}  // namespace

SheetNotes read_xls_sheet(const CompoundStream& stream, const XlsGlobals& globals, std::size_t sheet,
                          const BlockSink& sink, const Effort& effort) {
  return XlsSheetReader(stream, globals, globals.extents.at(sheet), sink, effort).read();
}

std::vector<TableDefinition> read_xls_tables(const CompoundStream& stream, const XlsGlobals& globals,
                                             std::size_t sheet) {
  XlsTables tables(globals);
  XlsRecords records(stream, globals.extents.at(sheet));
  each_sheet_record(records, [&](XlsRecord type, std::int64_t) {
    tables.read(type, records);
    return true;
  });
  return tables.all();
}

}  // namespace sheaf
