// Rectangles of cells, as xls and xlsb store them in merges, tables and names.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cells/a1.h"
#include "formats/biff/fields.h"

namespace sheaf {

enum class Biff { xls, xlsb };

// A row's number or a count, which takes two bytes in xls and four in xlsb.
inline std::uint32_t take_index(Fields& fields, Biff format) {
  return format == Biff::xls ? fields.u16() : fields.u32();
}

// From rows and columns that count from 0. Reversed corners are put in order.
CellRange biff_area(std::uint32_t top, std::uint32_t bottom, std::uint32_t left, std::uint32_t right);

// [MS-XLS] 2.5.208, [MS-XLSB] 2.5.153.
CellRange take_area(Fields& fields, Biff format);

struct LinkedArea {
  std::uint16_t link = 0;  // Into the workbook's list of links to sheets.
  CellRange range;
};

// What a name's formula refers to, if that is one cell or rectangle and nothing else.
std::optional<LinkedArea> linked_area(Fields formula, Biff format);

// A workbook's links to sheets ([MS-XLS] 2.5.344), which may lie in other workbooks.
class SheetLinks {
 public:
  void add_book(bool own) { own_books_.push_back(own); }
  void add_link(std::uint32_t book, std::uint32_t first_tab, std::uint32_t last_tab) {
    links_.push_back({book, first_tab, last_tab});
  }

  // The position among the workbook's tabs, if the link is to just one of them.
  std::optional<std::uint32_t> tab(std::uint16_t link) const;

 private:
  struct Link {
    std::uint32_t book;
    std::uint32_t first_tab;
    std::uint32_t last_tab;
  };

  std::vector<bool> own_books_;
  std::vector<Link> links_;
};

}  // namespace sheaf
