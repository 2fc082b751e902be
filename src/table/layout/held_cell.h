#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "cells/cell.h"

namespace sheaf {

// A copy of a cell that outlives its block, and knows where it was.
struct HeldCell {
  Cell cell;
  std::uint32_t row = 0;
  std::shared_ptr<const std::string> text;  // What `cell` points at, if it has text.

  HeldCell(const Cell& original, std::uint32_t row_number) : cell(original), row(row_number) {
    if (cell.kind == CellKind::text || cell.kind == CellKind::error) set_text(std::string(cell.text()));
  }

  void set_text(std::string value) {
    text = std::make_shared<const std::string>(std::move(value));
    if (cell.kind != CellKind::error) cell.kind = CellKind::text;
    cell.characters = text->data();
    cell.size = static_cast<std::uint32_t>(text->size());
  }
};

}  // namespace sheaf
