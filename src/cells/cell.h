#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/calendar.h"

namespace sheaf {

enum class CellKind : std::uint8_t {
  text,      // text(); never empty, always valid UTF-8
  number,    // number; finite
  boolean,   // integer: 0 or 1
  date,      // integer: the Micros of its midnight
  datetime,  // integer: Micros
  time,      // integer: Micros since midnight, under 24 hours
  duration,  // number, in days
  error,     // text(), such as "#N/A"
  uncached,  // A formula that was saved without its result.
  bad_date,  // number: a date format on a serial that is no date (negative, huge, or 29 February 1900)
};

// What a number's format shows beside its value.
struct Shown {
  enum class Side : std::uint32_t { none, debit, credit };
  static constexpr std::uint32_t kMostPadding = 31;
  static constexpr int kGapPlaces = 10;

  std::uint32_t padding : 5;        // For a format like 00000, the digits that it is shown with; otherwise 0.
  std::uint32_t gaps : kGapPlaces;  // For 000-00-0000: bit N is set for a dash before the last N + 1 digits.
  std::uint32_t spaced : 1;         // The gaps are spaces, not dashes.
  std::uint32_t currency : 8;       // See cells/currency.h; 0 for none.
  Side side : 2;                    // Where the format adds Dr or Cr to a positive number.
  std::uint32_t places : 6;         // See decimals().

  // Whether the format leaves the number a plain quantity: no padding, currency or side.
  bool plain() const { return padding == 0 && currency == 0 && side == Side::none; }

  // How many decimals of the stored value are shown: 3 under 0.0%, -3 in thousands. Nothing under General.
  std::optional<int> decimals() const { return places == 0 ? std::nullopt : std::optional(places - kNoDecimals); }
  void set_decimals(int count) { places = static_cast<std::uint8_t>(kNoDecimals + std::clamp(count, -30, 30)); }

  bool operator==(const Shown&) const = default;

  static constexpr int kNoDecimals = 32;  // The value of `places` that stands for 0 decimals.
};

// How a cell's style sets it off from others.
struct CellLook {
  std::uint8_t indent = 0;
  bool bold = false;
};

// One cell that holds something, in 16 bytes. It owns nothing: its block keeps the text alive.
struct Cell {
  union {
    double number;
    std::int64_t integer;
    const char* characters;
  };
  union {
    std::uint32_t size;  // Of a text or an error. It is 0 in other kinds, except for a number.
    Shown shown;         // Of a number.
  };
  std::uint16_t column;  // From 0.
  CellKind kind;
  std::uint8_t indent : 4;  // This and `bold` are set only after Workbook::want_looks().
  bool bold : 1;
  bool sum : 1;      // Its formula is in CellBlock::sums.
  bool unsure : 1;   // A formula's result, in a workbook that asks to be calculated on opening: 0 may be a placeholder.
  bool literal : 1;  // Text that an untyped file marks as text, as in ="00123", so that nothing converts it.

  std::string_view text() const { return {characters, size}; }
  std::uint32_t text_bytes() const { return kind == CellKind::number ? 0 : size; }
  std::optional<int> decimals() const { return kind == CellKind::number ? shown.decimals() : std::nullopt; }
  void set_look(CellLook look) {
    indent = std::min<std::uint8_t>(look.indent, 15);
    bold = look.bold;
  }

  static Cell of_number(double value, CellKind kind = CellKind::number) {
    return {.number = value, .size = 0, .column = 0, .kind = kind};
  }
  static Cell of_integer(std::int64_t value, CellKind kind) {
    return {.integer = value, .size = 0, .column = 0, .kind = kind};
  }
  static Cell of_boolean(bool value) { return of_integer(value ? 1 : 0, CellKind::boolean); }
  static Cell of_text(std::string_view value, CellKind kind = CellKind::text) {
    return {.characters = value.data(), .size = static_cast<std::uint32_t>(value.size()), .column = 0, .kind = kind};
  }
};

static_assert(sizeof(Cell) == 16);

}  // namespace sheaf
