#include "formats/biff/values.h"

namespace sheaf {
namespace {

// [MS-XLS] 2.5.10.
std::string_view biff_error_text(std::uint8_t code) {
  switch (code) {
    case 0x00: return "#NULL!";
    case 0x07: return "#DIV/0!";
    case 0x0F: return "#VALUE!";
    case 0x17: return "#REF!";
    case 0x1D: return "#NAME?";
    case 0x24: return "#NUM!";
    case 0x2A: return "#N/A";
    case 0x2B: return "#GETTING_DATA";
    default: return "#UNKNOWN!";
  }
}

}  // namespace

Cell biff_error_cell(std::uint8_t code) { return Cell::of_text(biff_error_text(code), CellKind::error); }

void BiffStyles::finish() {
  for (const Style& style : styles_) {
    const std::uint16_t id = style.format_id;
    const auto own = codes_.find(id);
    formats_.push_back(own != codes_.end() ? own->second : builtin_number_format(id));
  }
}

void BiffStyles::want_looks() {
  looks_.clear();
  for (const Style& style : styles_)
    looks_.push_back({style.indent, style.font < bold_fonts_.size() && bold_fonts_[style.font]});
}

}  // namespace sheaf
