// Numbers as people write them. Texts come trimmed and not empty.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "cells/currency.h"
#include "table/rules/value.h"

namespace sheaf {

// The quick way for `-123` and `123.45`. False leaves the text to read_number(), which gives the same for these.
bool read_plain_number(std::string_view text, char decimal_separator, Value& value);

// A cheap test that spares most words the reading.
bool may_start_number(std::string_view text);

// The marks of the setting negative_marks.
using NegativeMarks = std::span<const std::string>;

// -1 for one of the marks, 1 for the other mark of its pair, such as CR for DR, and 0 for any other word.
int sign_of_mark(std::string_view word, NegativeMarks marks);

// A number, a code, an overlong number or a word.
Value read_number(std::string_view text, char decimal_separator, NegativeMarks marks = {});

// The number in the form `-1234.5e-2`, with every digit that was written; leading zeros and a plus are allowed.
// Nothing if the text is no number, or can be read both ways.
std::optional<std::string> exact_number(std::string_view text, char decimal_separator, NegativeMarks marks = {});

}  // namespace sheaf
