#pragma once

#include <string_view>
#include <vector>

#include "cells/number_format.h"
#include "formats/containers/byte_stream.h"

namespace sheaf {

// The number format of each cell style in a styles part (ECMA-376 part 1, 18.8).
std::vector<NumberFormat> read_xlsx_styles(ByteStream& stream, std::string_view part);

// The indent and boldness of each.
std::vector<CellLook> read_xlsx_looks(ByteStream& stream, std::string_view part);

}  // namespace sheaf
