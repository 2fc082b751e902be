// What a sheet's <row> and <c> elements mean (ECMA-376 part 1, 18.3.1.4), whichever parser has found them.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "cells/block_builder.h"
#include "cells/number_format.h"
#include "formats/containers/shared_strings.h"
#include "formats/containers/sum_formulas.h"

namespace sheaf {

// What the workbook's other parts say about every sheet's cells.
struct CellContext {
  std::shared_ptr<const SharedStrings> strings;
  std::vector<NumberFormat> formats;  // By a cell's style index.
  std::vector<CellLook> looks;        // The same; empty unless they are wanted.
  Epoch epoch = Epoch::excel_1900;
  bool recalculates_on_load = false;
};

struct XmlCell {
  enum class Type : std::uint8_t { number, shared_text, text, boolean, error, iso_date };

  static constexpr std::uint32_t kUnparsed = ~std::uint32_t{0};

  std::string_view value;  // With its escapes decoded.
  const char* formula = nullptr;
  std::uint32_t row = 0;  // 0 when it has no reference, and follows the cell before.
  std::uint32_t column = 0;
  std::uint32_t style = 0;
  std::uint32_t whole = kUnparsed;  // The value, where the scanner has read it as a small number on its way.
  Type type = Type::number;
  bool has_value = false;
  bool has_formula = false;
  std::uint8_t formula_size = 0;
  std::uint32_t shared_formula = kUnparsed;  // The number of the formula, if cells share it.

  // A long one is cut, which does no harm: it is no plain sum either way.
  void set_formula(std::string_view text) {
    formula = text.data();
    formula_size = static_cast<std::uint8_t>(std::min<std::size_t>(text.size(), 255));
  }
};

struct XmlRow {
  std::uint32_t number = 0;  // 0 for a row without one, which follows the row before.
  std::uint32_t outline = 0;
  bool hidden = false;
};

class SheetCells {
 public:
  SheetCells(const CellContext& context, BlockSink sink);

  void start_row(const XmlRow& row);
  void add(std::span<const XmlCell> cells);

  const SharedStrings& strings() const { return *context_.strings; }
  bool wanted() const { return builder_.wanted(); }
  // Hands over the last cells, and returns the warnings.
  Findings finish();

 private:
  void move_to_row(std::uint32_t number);
  void note_formula(const XmlCell& cell);
  void add_one(const XmlCell& cell);
  void add_from_text(const XmlCell& cell);
  void add_number(double value, std::uint32_t style);
  void add_iso_date(std::string_view text, std::uint32_t style);
  NumberFormat format_of(std::uint32_t style);
  void note_missing_style();
  [[noreturn]] void refuse_value(std::string_view value, const char* expected) const;

  const CellContext& context_;
  BlockBuilder builder_;
  std::uint32_t row_ = 0;
  std::uint32_t column_ = 0;
  std::uint32_t next_column_ = 0;
  SharedSums shared_sums_;
  std::int64_t missing_styles_ = 0;
  Place first_missing_style_;
};

}  // namespace sheaf
