#include "formats/biff/areas.h"

#include <algorithm>

namespace sheaf {

CellRange biff_area(std::uint32_t top, std::uint32_t bottom, std::uint32_t left, std::uint32_t right) {
  const auto from_one = [](std::uint32_t row) { return std::min(row, CellRange::kOpen - 1) + 1; };
  return {from_one(std::min(top, bottom)), from_one(std::max(top, bottom)), std::min(left, right),
          std::max(left, right)};
}

CellRange take_area(Fields& fields, Biff format) {
  const std::uint32_t top = take_index(fields, format);
  const std::uint32_t bottom = take_index(fields, format);
  const std::uint32_t left = take_index(fields, format);
  return biff_area(top, bottom, left, take_index(fields, format));
}

// [MS-XLS] 2.5.198.28 and 2.5.198.85. The two top bits of a column mark it and its row as relative to the cell that
// uses the name, which then stands for no fixed place.
std::optional<LinkedArea> linked_area(Fields formula, Biff format) {
  constexpr std::uint8_t kCellToken = 0x1A;
  constexpr std::uint8_t kAreaToken = 0x1B;
  constexpr std::uint16_t kRelative = 0xC000;
  if (formula.empty()) return std::nullopt;
  const std::uint8_t token = formula.u8();
  const bool is_area = (token & 0x1F) == kAreaToken;
  const std::size_t corner_bytes = format == Biff::xls ? 4 : 6;
  if (token < 0x20 || (!is_area && (token & 0x1F) != kCellToken)) return std::nullopt;
  if (formula.size() != 2 + (is_area ? 2 : 1) * corner_bytes) return std::nullopt;

  const std::uint16_t link = formula.u16();
  const std::uint32_t top = take_index(formula, format);
  const std::uint32_t bottom = is_area ? take_index(formula, format) : top;
  const std::uint16_t left = formula.u16();
  const std::uint16_t right = is_area ? formula.u16() : left;
  if (((left | right) & kRelative) != 0) return std::nullopt;
  return LinkedArea{link, biff_area(top, bottom, left, right)};
}

std::optional<std::uint32_t> SheetLinks::tab(std::uint16_t link) const {
  if (link >= links_.size()) return std::nullopt;
  const Link& to = links_[link];
  if (to.book >= own_books_.size() || !own_books_[to.book] || to.first_tab != to.last_tab) return std::nullopt;
  return to.first_tab;
}

}  // namespace sheaf
