// In a workbook a date is a number, and only its format says so. This is the one place that reads formats and serials.
#pragma once

#include <cstdint>
#include <string_view>

#include "cells/cell.h"

namespace sheaf {

struct NumberFormat {
  enum class Shows : std::uint8_t { number, date, datetime, time, duration };

  Shows shows = Shows::number;
  Shown shown{};

  bool operator==(const NumberFormat&) const = default;
};

enum class Epoch : std::uint8_t {
  excel_1900,  // Serial 1 is 1900-01-01, and 60 a leap day that never was.
  excel_1904,  // Serial 0 is 1904-01-01.
  google,      // Serial 0 is 1899-12-30, with no false leap day; negative serials are earlier days.
};

// What a format code such as `dd/mm/yyyy` or `[Red]0 "days"` shows.
NumberFormat parse_number_format(std::string_view code);

// The formats that xlsx, xlsb and xls files name by number alone. An unknown one shows a number.
NumberFormat builtin_number_format(std::uint32_t id);

Cell temporal_cell(double serial, NumberFormat::Shows shows, Epoch epoch);

// The cell that a finite stored number is under its format.
inline Cell number_cell(double value, NumberFormat format, Epoch epoch) {
  if (format.shows != NumberFormat::Shows::number) return temporal_cell(value, format.shows, epoch);
  Cell cell = Cell::of_number(value);
  cell.shown = format.shown;
  return cell;
}

}  // namespace sheaf
