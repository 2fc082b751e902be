// Finds the columns whose values all read as numbers and are none: part 12E3, version 1.10, the choices "2,3".
#pragma once

#include <vector>

#include "table/rules/evidence.h"
#include "table/rules/layout.h"

namespace sheaf {

enum class CodeKind : std::uint8_t {
  none,
  exponent,     // 12E3
  dotted,       // 1.10
  period,       // 10.2020
  list,         // "2,3", in a file that has decimal points
  after_a_word  // TOP 10, where TOP is also a currency
};

// Whether the column comes out as numbers, unless it is codes or its separator is not known.
bool holds_numbers(const LayoutColumn& column, const Evidence& evidence, const SheetRules& rules);

// One for each column. A declared column is never codes.
std::vector<CodeKind> find_code_columns(const Layout& layout, const std::vector<Evidence>& evidence,
                                        const SheetRules& rules);

}  // namespace sheaf
