// Numbers and errors, which xls (BIFF5 and BIFF8) and xlsb (BIFF12) store alike.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "cells/block_builder.h"
#include "cells/number_format.h"

namespace sheaf {

// [MS-XLS] 2.5.217: 30 bits, which are a signed integer or the top of a double, above two flags.
inline double rk_number(std::uint32_t rk) {
  const double value = (rk & 2) != 0 ? static_cast<std::int32_t>(rk) >> 2
                                     : std::bit_cast<double>(std::uint64_t{rk & ~std::uint32_t{3}} << 32);
  return (rk & 1) != 0 ? value / 100 : value;
}

Cell biff_error_cell(std::uint8_t code);

// What a number means under each of a workbook's cell styles.
class BiffStyles {
 public:
  // A workbook's own code takes the place of a built-in format with the same id.
  void add_format(std::uint16_t id, std::string_view code) { codes_[id] = parse_number_format(code); }
  void add_font(std::uint16_t weight) { bold_fonts_.push_back(weight >= 600); }
  void add_style(std::uint16_t format_id, std::uint16_t font, std::uint8_t indent) {
    styles_.push_back({format_id, font, indent});
  }
  void use_1904(bool used) { epoch_ = used ? Epoch::excel_1904 : Epoch::excel_1900; }
  // After the last format and style, which may come in any order.
  void finish();
  void want_looks();

  // For the cell that was added last.
  void add_look(BlockBuilder& cells, std::uint32_t row, std::uint32_t column, std::uint32_t style) const {
    if (style >= looks_.size()) [[likely]]
      return;
    if (Cell* added = cells.last_added(row, column)) added->set_look(looks_[style]);
  }

  Cell cell(double value, std::uint32_t style) const {
    if (!std::isfinite(value)) [[unlikely]] {
      return Cell::of_text("#NUM!", CellKind::error);
    }
    return number_cell(value, style < formats_.size() ? formats_[style] : NumberFormat{}, epoch_);
  }

 private:
  struct Style {
    std::uint16_t format_id;
    std::uint16_t font;
    std::uint8_t indent;
  };

  std::map<std::uint16_t, NumberFormat> codes_;
  std::vector<bool> bold_fonts_;
  std::vector<Style> styles_;
  std::vector<CellLook> looks_;  // Empty unless they are wanted.
  std::vector<NumberFormat> formats_;
  Epoch epoch_ = Epoch::excel_1900;
};

}  // namespace sheaf
