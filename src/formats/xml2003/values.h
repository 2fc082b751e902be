// How XML Spreadsheet 2003 spells formats, values and ranges.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cells/a1.h"
#include "cells/number_format.h"

namespace sheaf {

// A format code, or a name such as "Short Date".
NumberFormat xml2003_format(std::string_view format);

// The content of a Data element of this type. What is not of its type is text, which points into `text`.
Cell xml2003_cell(std::string_view type, std::string_view text, NumberFormat format, Epoch epoch);

struct Xml2003Address {
  std::string sheet;
  CellRange range;
};

// `=Stock!R1C1:R9C6`
std::optional<Xml2003Address> xml2003_address(std::string_view formula);

}  // namespace sheaf
