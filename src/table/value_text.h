// Values as text: ISO 8601 for dates and times, and for floats the shortest form that reads back exactly.
#pragma once

#include <cstdint>
#include <string>

#include "cells/cell.h"
#include "table/column_type.h"

namespace arrow {
class Array;
}

namespace sheaf {

// Without an exponent from 1e-7 up to 1e21, and without ".0".
void append_number(std::string& text, double number);

// The value must not be null. Booleans are "true" and "false"; UTC timestamps end with Z.
void append_value(std::string& text, const arrow::Array& values, ColumnType type, std::int64_t row);

// A cell as it reads in a text column or a message. Booleans are TRUE and FALSE, as the sheet shows them.
std::string cell_text(const Cell& cell);

// The same, with the currency and the Dr or Cr that a number's format shows.
std::string marked_text(const Cell& cell);

}  // namespace sheaf
