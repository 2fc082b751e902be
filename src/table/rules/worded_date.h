// Dates that have words in them: `15 janv. 2026`, `Thursday, March 5th 2026`, `2026年1月5日`.
#pragma once

#include <string_view>

#include "table/rules/value.h"

namespace sheaf {

// `text` has no time of day. With `wanted`, `15-Mar-26` and `Mar-26` are dates too.
Value read_worded_date(std::string_view text, Languages languages, bool wanted);

// A word if there is no such day. If the name has several meanings in these languages, it has Trait::uncertain_month.
Value date_in_named_month(int year, const MonthName& name, int day, Languages languages);

}  // namespace sheaf
