#pragma once

#include <string_view>

#include "table/rules/value.h"

namespace sheaf {

// `pattern` is a DatePattern's text. Gives a date, a timestamp or a time, or a word if the text does not follow it.
Value read_by_pattern(std::string_view text, std::string_view pattern, Languages languages);

// The forms of digits alone that are dates only in a column that is declared so: `20260331`, `2026-03`, `03/2026`.
Value read_wanted_digits(std::string_view text);

}  // namespace sheaf
