// The patterns of `date_formats`. They are kept in the form of strptime(), such as `%d.%m.%y`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "table/column_type.h"

namespace sheaf {

struct DatePattern {
  std::string text;
  TypeId type = TypeId::date;  // Or timestamp or time.
};

// From either form: `%d.%m.%y`, or a spreadsheet's `dd.mm.yy`. Nothing unless it has a year and a month, or is a time.
std::optional<DatePattern> parse_date_pattern(std::string_view given);

}  // namespace sheaf
